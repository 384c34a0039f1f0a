"""Sentence splitters on GUM and on the State of the Union speeches (NLTK_DATA).

Libraries are compared if they are installed:
pip install blingfire pysbd sentence-splitter sentencex
"""

import argparse
import re
import time
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from importlib.util import find_spec
from itertools import accumulate

import numpy as np
import pandas as pd
from nltk.corpus import state_union

from discdash.corpus.library import load_corpus
from discdash.corpus.model import Document
from discdash.evaluation.bootstrap import estimate, f1
from discdash.reading.cleaning import clean
from discdash.syntax.parser import Word, load_parser
from discdash.syntax.splitting import split_sentences

Splitter = Callable[[str], Iterable[str]]

_WITHIN_NAME = re.compile(r"\b(?:Mr|Mrs|Ms|Dr|St|Gen)\.(?= [A-Z])|(?<=[a-z] )[A-HJ-Z]\.(?= [A-Z])")
_PROSE_LINE = re.compile(r"[A-Z].{80,}[.!?]")


def splitters() -> dict[str, Splitter]:
    parser = load_parser()

    def texts(text: str, sentences: Iterable[list[Word]]) -> list[str]:
        return [text[words[0][1] : words[-1][2]] for words in sentences]

    def with_rules(given: str) -> list[str]:
        return texts(given, split_sentences(given, parser, "en"))

    libraries: dict[str, Callable[..., Splitter]] = {
        "blingfire": lambda module: lambda text: module.text_to_sentences(text).split("\n"),
        "pysbd": lambda module: module.Segmenter(clean=False).segment,
        "sentence_splitter": lambda module: module.SentenceSplitter("en").split,
        "sentencex": lambda module: lambda text: module.segment("en", text),
    }
    return {
        "UDPipe with rules": with_rules,
        "UDPipe": lambda text: texts(text, parser.words(text)),
        **{name: make(import_module(name)) for name, make in libraries.items() if find_spec(name)},
    }


def size(text: str) -> int:
    return len("".join(text.split()))


def cuts(sentences: Iterable[str]) -> set[int]:
    """Where sentences meet, in characters other than spaces."""
    return set(list(accumulate(filter(None, map(size, sentences))))[:-1])


def boundary_f1(split: Splitter, documents: Sequence[Document], by_paragraph: bool) -> str:
    """The start and the end of what the splitter is given are no boundaries."""
    counts = np.zeros((len(documents), 3), dtype=int)
    for row, document in zip(counts, documents, strict=True):
        for part in document.paragraphs if by_paragraph else [range(len(document.sentences))]:
            sentences = [clean(document.sentences[at].text).text for at in part]
            gold, found = cuts(sentences), cuts(split(" ".join(filter(None, sentences))))
            row += len(gold & found), len(gold), len(found)
    names = pd.Series([document.id for document in documents])
    score = estimate(names, counts, lambda totals: f1(*totals.T)[:, None])
    value, low, high = (score[part][0] for part in ("value", "low", "high"))
    return f"{value:.1f} [{low:.1f}, {high:.1f}] n={counts[:, 1].sum()}"


def speech_errors(split: Splitter) -> dict[str, str]:
    """The speeches mark no sentences, but a paragraph's end ends one, and a title does not."""
    names = cut_names = ends = missed_ends = 0
    for file in state_union.fileids():
        lines = (clean(line).text for line in state_union.raw(file).splitlines())
        paragraphs = [line for line in lines if _PROSE_LINE.fullmatch(line)]
        text = " ".join(paragraphs)
        found, wanted = cuts(split(text)), cuts(paragraphs)
        within = {size(text[: match.end()]) for match in _WITHIN_NAME.finditer(text)} - wanted
        names, cut_names = names + len(within), cut_names + len(within & found)
        ends, missed_ends = ends + len(wanted), missed_ends + len(wanted - found)
    return {"names cut": f"{cut_names}/{names}", "ends missed": f"{missed_ends}/{ends}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev", help="dev, test, or test2 for GENTLE")
    chosen = parser.parse_args().split
    documents = load_corpus("gum").split(chosen)
    rows = {}
    for name, split in splitters().items():
        start = time.process_time()
        rows[name] = {
            "F1 in paragraphs": boundary_f1(split, documents, by_paragraph=True),
            "F1 in running text": boundary_f1(split, documents, by_paragraph=False),
            **(speech_errors(split) if chosen == "dev" else {}),
            "CPU s": f"{time.process_time() - start:.1f}",
        }
    print(pd.DataFrame(rows).T.to_string())


if __name__ == "__main__":
    main()
