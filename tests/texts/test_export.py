"""What discdash writes, it reads back."""

import json
import zipfile
from collections import Counter
from dataclasses import replace

import pytest
from corpus_files import write_files
from hypothesis import given, settings
from hypothesis import strategies as st
from text_support import TEXTS, accept

from discdash.corpus.formats.options import ImportOptions
from discdash.corpus.formats.sources import files_at, files_from_uploads
from discdash.corpus.ingest.assembly import read_files
from discdash.corpus.model import Document, Relation
from discdash.corpus.predicted import predicted_by
from discdash.corpus.raw_text import with_text
from discdash.corpus.serialization import make_corpus
from discdash.errors import DiscdashError
from discdash.pipeline import exports
from discdash.pipeline.result import trimmed
from discdash.pipeline.tiers import load_analyzer
from discdash.reading.source import Source
from discdash.syntax.sentence import Sentence
from discdash.texts.agreement import agreement
from discdash.texts.corrections import Corrections
from discdash.texts.export import export_corpus

NAMES = st.text('aA1 é/|.=北"', min_size=1, max_size=5)
WORDS = st.sampled_from(["so", "It", "|", "=1", "é", "😀", "_", ".", "don't", "北京"])
KINDS = [("explicit", "Contingency.Cause"), ("implicit", "my own|label"), ("entrel", "")]


def read(path):
    return read_files(files_at(path), ImportOptions())[0]


@st.composite
def documents(draw, identifier):
    forms = draw(st.lists(st.lists(WORDS, min_size=1, max_size=4), min_size=1, max_size=3))
    document = Document(identifier, "train", tuple(Sentence(tuple(each)) for each in forms))
    tokens = st.sets(st.integers(0, len(document.forms) - 1), min_size=1, max_size=3)
    relations = [
        Relation.from_roles(kind, [sense] * bool(sense), draw(tokens), draw(tokens), "", signal)
        for kind, sense in draw(st.lists(st.sampled_from(KINDS), max_size=3))
        for signal in [draw(tokens) if kind == "explicit" else ()]
    ]
    if gap := draw(st.sampled_from(["", "\r\n", " \n"])):
        text, offsets = "", []
        for form in document.forms:
            text += gap + form
            offsets.append((len(text) - len(form), len(text)))
        document = replace(document, text=text, offsets=tuple(offsets))
    groups = {
        "genre": draw(st.just("") | NAMES),
        "columns": draw(st.dictionaries(NAMES, NAMES, max_size=1)),
    }
    return replace(document.with_relations(relations), **groups)


@given(st.data(), st.lists(NAMES, min_size=1, max_size=3, unique=True))
def test_any_corpus_comes_back_from_its_zip(tmp_path, data, ids):
    corpus = make_corpus("", [data.draw(documents(each)) for each in ids], notes=["A note."])
    export_corpus(corpus, lambda: corpus.documents, tmp_path / "out.zip")
    assert read(tmp_path / "out.zip") == corpus


PIECES = [
    *("We left because it rained.", "If it snows, then we stay.", "Nobody came.", "# A title"),
    *("The café &amp; bar don’t open 😀.", "However, **it** was al-\nready late.", "- an item"),
]


def summary(document, level=2):
    return Counter(
        (
            x.type,
            x.sense(level),
            x.connective_tokens,
            *(tuple(trimmed(document, a)) for a in x.roles),
        )
        for x in document.relations
    )


@settings(max_examples=6)
@given(
    st.lists(st.tuples(st.sampled_from([" ", "\r\n\r\n"]), st.sampled_from(PIECES)), max_size=4),
    NAMES,
)
def test_any_analysis_comes_back_from_its_json(pieces, group):
    text = PIECES[0] + "".join(gap + piece for gap, piece in pieces)
    analysis = load_analyzer(encoder=False).analyze(Source(text))
    analysis = replace(analysis, document=(before := replace(analysis.document, genre=group)))
    written = "".join(exports.as_json([("a.txt", analysis)])).encode()
    corpus, _ = read_files(files_from_uploads([("a.json", written)]), ImportOptions("en"))
    [after] = corpus.documents
    for layer in (
        "id",
        "genre",
        "text",
        "offsets",
        "forms",
        "paragraphs",
        "headings",
        "connectives",
    ):
        assert getattr(after, layer) == getattr(before, layer)
    assert [each.text for each in after.sentences] == [each.text for each in before.sentences]
    assert summary(after) == summary(before)


def kinds(corpus, with_sense=False):
    return Counter(
        (
            document.genre,
            each.type,
            each.sense(2),
            each.origin,
            document.words(each.connective_tokens),
        )
        for document in corpus.documents
        for each in document.relations
        if each.senses or not with_sense
    )


@pytest.mark.parametrize("extension", ["json", "csv", "conllu"])
def test_each_output_of_analyze_keeps_groups_and_relations(cli, essays, tmp_path, extension):
    files = {name: text for name, text in TEXTS.items() if name[-5] in "01"}
    file = tmp_path / f"out.{extension}"
    assert cli("analyze", write_files(tmp_path / "in", files), "--no-encoder", "-o", file)[0] == 0
    part = replace(essays, documents=[x for x in essays.documents if f"{x.id}.txt" in files])
    assert kinds(back := read(file)) == kinds(part)
    assert len(back.documents) == 4 and predicted_by(back) == predicted_by(essays)


@pytest.mark.parametrize(
    ("name", "kind"), [("a.zip", "disrpt"), ("a.xlsx", ""), ("a.zip", "table")]
)
def test_the_other_formats_keep_groups_and_senses(cli, essays, tmp_path, name, kind):
    assert cli("corpus", "export", "essays", "-o", tmp_path / name, f"--format={kind}")[0] == 0
    assert kinds(read(tmp_path / name), with_sense=True) == kinds(essays, with_sense=True)


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv"])
def test_a_table_keeps_the_users_own_groupings(essays, tmp_path, name):
    columns = {"Level": "B1", "Sense": "=high", "Genre": "Essay", "year": "001"}
    documents = [replace(each, columns=columns) for each in essays.documents]
    export_corpus(essays, lambda: documents, tmp_path / name)
    back = read(tmp_path / name).documents
    assert [(x.genre, x.columns) for x in back] == [(x.genre, columns) for x in documents]


@pytest.fixture
def unpacked(cli, essays, tmp_path):
    accept(essays, "new/text 0", "but", "Comparison.Similarity")
    assert cli("corpus", "export", "essays", "--output", tmp_path / "out.zip")[0] == 0
    zipfile.ZipFile(tmp_path / "out.zip").extractall(tmp_path / "out")
    return tmp_path / "out"


def test_changes_made_in_the_annotator_come_back(unpacked, essays):
    file = unpacked / "ann/old/text_0.txt"
    first, second, _ = (line.split("|") for line in file.read_text().splitlines())
    first[8], second[2] = "Temporal.Synchronous", "Wr"
    file.write_bytes("".join("|".join(each) + "\r\n" for each in (first, second)).encode())
    back = read(unpacked)
    changed, same = back.by_id["Old/text 0"].relations
    assert (changed.senses, changed.origin) == (("Temporal.Synchronous",), "corrected")
    assert same == essays.by_id["Old/text 0"].relations[1]
    assert back.by_id["new/text 0"].relations[0].senses == ("Comparison.Similarity",)
    assert agreement(back.documents, Corrections(""))[1]["everything"].items() >= {
        ("agreed", 0),
        ("n", 3),
    }

    (unpacked / "raw/old/text_1.txt").write_text("Another text.")
    with pytest.raises(DiscdashError, match="text_1.txt: this text has changed"):
        read(unpacked)


def test_the_standoff_stands_on_its_own(unpacked, essays):
    def quoted(corpus):
        return Counter(
            (x.type, *("".join(each.words(p).split()) for p in (*x.roles, x.connective_tokens)))
            for each in map(with_text, corpus.documents)
            if "rained" in each.text
            for x in each.relations
        )

    (unpacked / "discdash.json").unlink()
    assert quoted(read(unpacked)) == quoted(essays)


def test_json_that_cannot_be_read_back_says_why(tmp_path):
    (file := tmp_path / "a.json").write_text(json.dumps({"file": "a.txt", "connectives": []}))
    with pytest.raises(DiscdashError, match="does not hold its text"):
        read(file)
