"""DiscoGeM 1.0: implicit relations between adjacent sentences, labelled by crowd workers."""

import csv
import re
from pathlib import Path

from discdash.corpus.catalogue.record import Published
from discdash.corpus.formats.drafts import Draft, DraftRelation, finish
from discdash.corpus.formats.tokenizing import sentence_at
from discdash.corpus.ingest.completion import with_syntax
from discdash.corpus.model import Corpus
from discdash.corpus.report import ImportReport, Place
from discdash.corpus.senses import leaf_sense
from discdash.corpus.serialization import make_corpus
from discdash.progress import Progress, stage
from discdash.syntax.parser import Parser, load_parser

_ITEMS = "DiscoGeM_corpus/DiscoGeMcorpus_annotations_nonwide.csv"
_SPLITS = "DiscoGeM_corpus/DiscoGeMcorpus_datasplits.csv"
_NOTES = (
    "DiscoGeM (Scholman, Dong, Yung and Demberg, LREC 2022) was labelled by crowd workers. It has "
    "implicit relations only, and states no licence; some of its novels are in copyright.",
    "DiscoGeM's authors split it by item, so 419 of its 1,208 passages have items in more than one "
    "split. A document is one passage's items in one split, so intervals resample passages.",
)
# A rule of its own, so that the corpus's digest stays put when the general splitter improves.
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|No)\.)(?<!\bMrs\.)"
    r"(?:(?<=[.?!…])|(?<=[.?!…][\"'”’)]))\s+(?=[\"'“‘(]?[A-Z0-9À-Þ])"
)


def _rows(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def _sentences(cell: str) -> list[str]:
    """Split a cell into sentences, dropping the underscores that mark italics."""
    return _SENTENCE_END.split(" ".join(cell.replace("_", " ").split()))


def _add_item(draft: Draft, item: dict[str, str], place: Place, parser: Parser) -> None:
    """Each cell holds context too: the arguments are the two sentences that meet."""
    draft.paragraph_starts = [*draft.paragraph_starts, len(draft.sentences)]
    arguments = []
    for text in _sentences(item["Arg1_RawText"])[-1], _sentences(item["Arg2_RawText"])[0]:
        tokens = [token for part in parser.segment(text) for token in part]
        start = sum(map(len, draft.sentences))
        arguments.append(range(start, start + len(tokens)))
        draft.sentences += [sentence_at(text, tokens)] if tokens else []
    sense = leaf_sense(item["SemClass"]) or item["SemClass"]
    draft.entries.append(DraftRelation(place, "implicit", [sense], arguments[0], arguments[1]))


def _read(folder: Path, progress: Progress) -> tuple[Corpus, ImportReport]:
    split_of = {row["itemid"]: row["split"] for row in _rows(folder / _SPLITS)}
    items, parser = _rows(folder / _ITEMS), load_parser()
    drafts: dict[str, Draft] = {}
    for done, item in enumerate(items):
        progress(0.2 * done / len(items), "Reading DiscoGeM")
        split, place = split_of[item["Itemid"]], Place(_ITEMS, done + 2)
        name = f"{item['Datasource']} ({split})"
        draft = drafts.setdefault(name, Draft(name, place, split=split, genre=item["Genre"]))
        _add_item(draft, item, place, parser)
    report = ImportReport(format="DiscoGeM")
    report.read["relation"] = len(items)
    documents = [each for draft in drafts.values() if (each := finish(draft, report))]
    corpus = make_corpus("", documents, "en", _NOTES, report.by_reason())
    return with_syntax(corpus, stage(progress, 0.2, 1)), report


RECORD = Published(
    title="DiscoGeM",
    about="Pairs of adjacent sentences from novels, Europarl and Wikipedia, parsed when fetched.",
    language="English",
    size="5 MB",
    supports="Training and testing of implicit relations only.",
    credit="Scholman, Dong, Yung and Demberg (2022); labelled by crowd workers.",
    terms="For research and training. No licence is stated, and some novels are in copyright.",
    repository="merelscholman/DiscoGeM",
    commit="a3e217adb6cdbb696733d43b6c09753fabdf5524",
    mirror_folder="discogem",
    checksums={
        _ITEMS: "df32dd3f353d6068dfebc5d5e2c3c63fb5eb524b53c301708c72732eac4ed502",
        _SPLITS: "38db2e05d3ab6852826d6e3e50c155e708f015aa757e8d37d303f194d9a7e026",
    },
    read=_read,
)
