"""A run's predictions as DISRPT files in the 2025 dialect, or as CSV."""

from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from discdash.corpus.formats.drafts import runs_of
from discdash.corpus.library import load_corpus
from discdash.corpus.model import PDTB_SENSES, Corpus, Document, Span
from discdash.errors import DiscdashError
from discdash.files.spreadsheet import safe_csv
from discdash.runs.store import Run
from discdash.runs.training import own_corpus
from discdash.syntax.sentence import Sentence
from discdash.tasks.implicit.examples import relation_at

FORMATS = {"implicit": ("rels", "csv"), "connectives": ("conllu", "tok", "csv")}
_RELS_HEADER = (
    "doc unit1_toks unit2_toks unit1_txt unit2_txt u1_raw u2_raw s1_toks s2_toks "
    "unit1_sent unit2_sent dir rel_type orig_label label"
)


def export_predictions(
    run: Run, extension: str, split: str = "test", corpus: str = "", gold: bool = False
) -> bytes:
    """A file's content. With `gold`, the corpus's own labels on the same rows, to score against.

    `corpus` names another corpus that the run was evaluated on.
    """
    if extension not in FORMATS[run.task]:
        raise DiscdashError(
            f"Predictions of the task {run.task} are not written as {extension!r}. "
            f"Choose from: {', '.join(FORMATS[run.task])}."
        )
    source = load_corpus(corpus) if corpus else own_corpus(run)
    table = run.predictions(split, source.digest)
    if extension == "csv":
        # Excel reads UTF-8 only after a byte-order mark.
        return safe_csv(_with_text(table, source)).encode("utf-8-sig")
    column = "gold" if gold else "predicted"
    if extension == "rels":
        lines = _rels(table, column, source)
    else:
        splits = ("train", "dev", "test") if split == "cv" else (split,)
        documents = [document for document in source.documents if document.split in splits]
        lines = _token_file(table[table[column]], documents, extension == "conllu")
    return "".join(f"{line}\n" for line in lines).encode()


def token_ranges(positions: Iterable[int]) -> str:
    """DISRPT's `3,5-12`: from 1, ends included."""
    return ",".join(
        str(end) if end == start + 1 else f"{start + 1}-{end}" for start, end in runs_of(positions)
    )


def _field(text: str) -> str:
    """Tabs and line breaks are the only syntax that these files have."""
    return " ".join(text.split()) or "_"


def _words(document: Document, positions: Sequence[int], as_written: bool = False) -> str:
    def piece(start: int, end: int) -> str:
        return "".join(
            sentence.forms[at] + " " * (not as_written or at not in sentence.glued)
            for sentence, local in document.by_sentence(range(start, end))
            for at in local
        ).rstrip()

    return " <*> ".join(piece(*span) for span in runs_of(positions))


def _sentences_around(document: Document, positions: Sequence[int]) -> list[int]:
    starts = document.sentence_starts
    touched = sorted({document.locate(position)[0] for position in positions})
    return [at for index in touched for at in range(starts[index], starts[index + 1])]


def _label(sense: str) -> str:
    """DISRPT writes the PDTB's senses in lower case. Other labels stay as they are."""
    return sense.lower() if sense.split(".")[0] in PDTB_SENSES else sense


def _rels(table: pd.DataFrame, column: str, corpus: Corpus) -> Iterator[str]:
    yield _RELS_HEADER.replace(" ", "\t")
    for name, index, label in table[["doc", "relation", column]].itertuples(index=False):
        document = corpus.by_id[name]
        relation = relation_at(document, index)
        units = relation.arg1, relation.arg2
        contexts = [_sentences_around(document, unit) for unit in units]
        cells = [
            name,
            *map(token_ranges, units),
            *(_words(document, unit) for unit in units),
            *(_words(document, unit, as_written=True) for unit in units),
            *map(token_ranges, contexts),
            *(_words(document, context) for context in contexts),
            "_",  # the direction, which discdash does not keep
            "_" if relation.type == "unknown" else relation.type,
            ";".join(map(_label, relation.senses)),
            _label(label),
        ]
        yield "\t".join(map(_field, cells))


def _token_file(spans: pd.DataFrame, documents: Sequence[Document], parsed: bool) -> Iterator[str]:
    by_document: dict[str, list[Span]] = {document.id: [] for document in documents}
    for name, start, end in spans[["doc", "start", "end"]].itertuples(index=False):
        by_document[name].append((start, end))
    for document in documents:
        labels = _connective_labels(by_document[document.id], len(document.forms))
        yield f"# newdoc id = {_field(document.id)}"
        if not parsed:
            for number, (form, label) in enumerate(zip(document.forms, labels, strict=True), 1):
                yield "\t".join([str(number), _field(form), *"_" * 7, label])
            yield ""
            continue
        for index, sentence in enumerate(document.sentences):
            yield f"# sent_id = {_field(document.id)}-{index + 1}"
            yield f"# text = {_field(sentence.text)}"
            start = document.sentence_starts[index]
            yield from _word_lines(sentence, labels[start : start + len(sentence)])
            yield ""


def _connective_labels(spans: Iterable[Span], size: int) -> list[str]:
    """Of two spans that overlap, the earlier stands: the scorer misreads an I without its B."""
    labels, taken = ["Conn=O"] * size, 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= taken:
            labels[start:end] = ["Conn=B-conn", *["Conn=I-conn"] * (end - start - 1)]
            taken = end
    return labels


def _word_lines(sentence: Sentence, labels: Sequence[str]) -> Iterator[str]:
    blank = [""] * len(sentence)
    columns = (
        map(str, range(1, len(sentence) + 1)),
        sentence.forms,
        sentence.lemmas or blank,
        sentence.upos or blank,
        sentence.xpos or blank,
        blank,
        [str(head + 1) for head in sentence.heads or ()] or blank,
        sentence.deprels or blank,
        blank,
        ["SpaceAfter=No|" * (at in sentence.glued) + label for at, label in enumerate(labels)],
    )
    return ("\t".join(map(_field, word)) for word in zip(*columns, strict=True))


def _with_text(table: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    documents = [corpus.by_id[name] for name in table["doc"]]
    if "relation" not in table:
        spans = list(zip(documents, table["start"], table["end"], strict=True))
        return table.assign(
            text=[" ".join(document.forms[start:end]) for document, start, end in spans],
            sentence=[each.sentences[each.locate(start)[0]].text for each, start, _ in spans],
        )
    pairs = list(zip(documents, map(relation_at, documents, table["relation"]), strict=True))
    return table.assign(
        arg1=[_words(document, relation.arg1, as_written=True) for document, relation in pairs],
        arg2=[_words(document, relation.arg2, as_written=True) for document, relation in pairs],
    )
