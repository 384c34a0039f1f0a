"""Tiny corpus files in each format, and a way to read them that checks what must always hold."""

import csv
import io
import json
import zipfile
from contextlib import suppress

from hypothesis import strategies as st

from discdash.corpus.formats.options import ImportOptions
from discdash.corpus.formats.sources import files_from_uploads
from discdash.corpus.ingest.assembly import read_files
from discdash.corpus.statistics import words_at
from discdash.errors import DiscdashError

NO_PARSER = "xx"
"""A language with no parser, so that text is cut by plain rules, at once."""


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def read(files, language=NO_PARSER, **columns):
    uploads = [(name, as_bytes(content)) for name, content in files.items()]
    corpus, report = read_files(files_from_uploads(uploads), ImportOptions(language, columns))
    for unit in ("document", "relation"):
        assert report.read[unit] == report.kept[unit] + report.skipped(unit)
    assert report.kept["document"] == len(corpus.by_id) == len(corpus.documents)
    assert report.kept["relation"] == sum(len(each.relations) for each in corpus.documents)
    for document in corpus.documents:
        assert document.split and all(document.sentences)
        for relation in document.relations:
            assert 0 <= relation.arg1[0] <= relation.arg2[0]
            assert max(relation.arg1 + relation.arg2) < len(document.forms)
    return corpus, report


def relations_of(corpus):
    """Each relation as its type, first sense and the words of its arguments."""
    return [
        (each.type, "".join(each.senses[:1]), words_at(doc, each.arg1), words_at(doc, each.arg2))
        for doc in corpus.documents
        for each in doc.relations
    ]


def connectives_of(corpus):
    return [words_at(doc, range(*span)) for doc in corpus.documents for span in doc.connectives]


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def table(rows, header=("arg1", "arg2", "sense"), **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **{"lineterminator": "\n", **dialect}).writerows([header, *rows])
    return buffer.getvalue()


def conllu(words, document="d1", misc=None, marker="# newdoc id = {}"):
    """One sentence whose words all hang from the first; `misc` is by position from 1."""
    lines = [marker.format(document)] if document else []
    for number, word in enumerate(words.split(), 1):
        arc = ["0", "root"] if number == 1 else ["1", "dep"]
        last = (misc or {}).get(number, "_")
        lines.append("\t".join([str(number), word, word, "X", "XX", "_", *arc, "_", last]))
    return "\n".join(lines) + "\n\n"


RELS_COLUMNS = [
    *("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt", "u1_raw", "u2_raw", "s1_toks"),
    *("s2_toks", "unit1_sent", "unit2_sent", "dir", "rel_type", "orig_label", "label"),
]
RELS_DIALECTS = {
    15: RELS_COLUMNS,
    13: [name for name in RELS_COLUMNS if "raw" not in name],
    12: [name for name in RELS_COLUMNS if "raw" not in name and name != "rel_type"],
}
RELS_ROW = {
    **{"doc": "d1", "unit1_toks": "1-2", "unit2_toks": "4-5", "dir": "1<2", "label": "causal"},
    **{"unit1_txt": "Rain fell", "unit2_txt": "we left", "rel_type": "implicit"},
    "orig_label": "contingency.cause.result",
}


def rels(*rows, width=15, header=None):
    """Each row is given by how it differs from `RELS_ROW`."""
    lines = [RELS_DIALECTS[header or width]]
    lines += [[(RELS_ROW | row).get(name, "_") for name in RELS_DIALECTS[width]] for row in rows]
    return "".join("\t".join(line) + "\n" for line in lines)


def pipes(width, fields):
    return "|".join(str(fields.get(at, "")) for at in range(width)) + "\n"


def standoff(arg1, arg2, sense="Expansion.Conjunction", kind="Implicit", more=None, width=34):
    return pipes(width, {0: kind, 8: sense, 14: arg1, 20: arg2, **(more or {})})


def pdtb2_pipe(arg1, arg2, start=0, sense="Contingency.Cause.Result", section="02", more=None):
    """An implicit relation whose arguments follow each other, parted by ". "."""
    middle = start + len(arg1)
    spans = {22: f"{start}..{middle}", 32: f"{middle + 2}..{middle + 2 + len(arg2)}"}
    fields = {0: "Implicit", 1: section, 2: "01", 9: "so", 11: sense, 24: arg1, 34: arg2}
    return pipes(48, fields | spans | (more or {}))


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


WORDS = st.lists(st.text("abcdeñüżß", min_size=1, max_size=6), min_size=1, max_size=6).map(" ".join)
SENSES = st.sampled_from(["Temporal", "Contingency.Cause.Reason", "Comparison.Contrast"])
PAIRS = st.lists(st.tuples(WORDS, WORDS, SENSES), min_size=1, max_size=5)
DAMAGE = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.integers(0, 12),
        st.sampled_from(["", *'\t\n|,;"_-.:(){}[]#09²é', "\0", "..", "99999999999", "null"]),
    ),
    min_size=1,
    max_size=3,
)


def expected_from(pairs):
    return [("implicit", sense, first, second) for first, second, sense in pairs]


def read_damaged(files, damage):
    """Damage each file in turn. Reading gives a sound corpus or a message, and nothing else."""
    for name, text in files.items():
        for share, removed, inserted in damage:
            at = int(share * len(text))
            text = text[:at] + inserted + text[at + removed :]
        with suppress(DiscdashError):
            read(files | {name: text})
