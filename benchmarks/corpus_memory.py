"""Peak memory of adding raw texts, counting their rates and exporting them, at two sizes.

The texts are the State of the Union speeches in NLTK_DATA, cut into files of 2,000 words. The light
tier needs 10 to 30 minutes of CPU for a million words. With --replay it analyses five files and
its answers are given again for the rest, which measures all but the models in a fifth of the time.
"""

import argparse
import os
import re
import zipfile
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from measure import measure

WORDS_IN_A_FILE, REPLAYED = 2_000, 5


def write_texts(folder: Path, words: int, replay: bool) -> None:
    with zipfile.ZipFile(Path(os.environ["NLTK_DATA"], "corpora", "state_union.zip")) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".txt"))
        speeches = "\n\n".join(archive.read(name).decode("latin-1") for name in names)
    pieces = re.findall(rf"(?:\S+\s+){{{WORDS_IN_A_FILE}}}", speeches)[
        : REPLAYED if replay else None
    ]
    for number, piece in zip(range(words // WORDS_IN_A_FILE), cycle(pieces)):
        file = folder / f"group-{number % 2}" / f"{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(piece + "\n" * number, "utf-8")  # equal texts would be analysed only once


def add_count_and_export(replay: bool, folder: Path) -> int:
    os.environ["DISCDASH_HOME"] = str(folder / "home")
    from discdash.pipeline.analyzer import Analyzer
    from discdash.texts.adding import add_texts
    from discdash.texts.corrected import streamed
    from discdash.texts.export import export_corpus
    from discdash.texts.index import open_index
    from discdash.texts.rates.grouping import Grouping
    from discdash.texts.rates.measures import Measure
    from discdash.texts.rates.table import RateTable

    analyze, answers = Analyzer.analyze, {}

    def replayed(analyzer: Analyzer, source: Any, *more: Any) -> Any:
        if (key := source.text.rstrip()) not in answers:
            answers[key] = analyze(analyzer, source, *more)
        return replace(answers[key], document=replace(answers[key].document, text=source.text))

    with patch.object(Analyzer, "analyze", replayed if replay else analyze):
        add_texts("speeches", str(folder / "texts"), encoder=False, jobs=1)
    about, documents = streamed("speeches")
    grouping = Grouping(open_index("speeches"))
    RateTable(grouping, Measure("connective")).by_group()
    export_corpus(about, documents, folder / "speeches.zip")
    return int(grouping.summary["words"].sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, nargs=2, default=[50_000, 1_000_000])
    parser.add_argument("--replay", action="store_true")
    options = parser.parse_args()
    costs = []
    for words in options.words:
        with TemporaryDirectory() as folder:
            write_texts(Path(folder, "texts"), words, options.replay)
            work = partial(add_count_and_export, options.replay)
            costs.append(measure(f"{words:,} words", partial(Path, folder), work))
    small, large = costs
    print(
        f"{large.result / small.result:.1f} times the words take "
        f"{large.megabytes / small.megabytes:.2f} times the memory"
    )


if __name__ == "__main__":
    main()
