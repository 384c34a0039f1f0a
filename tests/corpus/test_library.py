import gzip
import json

import pytest
from corpus_files import (
    NO_PARSER,
    conllu,
    connectives_of,
    pdtb2_pipe,
    read,
    rels,
    standoff,
    table,
    write_files,
    zipped,
)

from discdash.corpus import library, limits
from discdash.corpus.formats.options import ImportOptions
from discdash.corpus.formats.sources import files_from_uploads
from discdash.corpus.ingest import staging
from discdash.corpus.language import infer_language
from discdash.corpus.serialization import make_corpus, read_corpus, write_corpus
from discdash.errors import DiscdashError
from discdash.progress import silent
from discdash.syntax.parser import load_parser

pytestmark = pytest.mark.usefixtures("home")

POLISH = [
    (f"to nie jest {n}", "ale się nie da i tak", "Comparison", f"d{n // 2}") for n in range(40)
]
HEADER = ("arg1", "arg2", "sense", "document")


@pytest.fixture
def file(tmp_path):
    return write_files(tmp_path, {"my.csv": table(POLISH, HEADER)}) / "my.csv"


def sizes(corpus):
    return {split: len(corpus.split(split)) for split in corpus.splits}


def test_a_corpus_with_no_split_gets_a_seeded_one_by_document_and_says_so(file):
    corpus = library.load_corpus(str(file))
    assert sizes(corpus) == {"train": 14, "dev": 3, "test": 3}
    assert any("seeded" in note for note in corpus.notes)
    reordered, _ = read({"t.csv": table(POLISH[::-1], HEADER)})
    assert all(corpus.by_id[each.id].split == each.split for each in reordered.documents)


@pytest.mark.parametrize(
    ("given", "expected", "told"),
    [
        (["train"] * 20 + ["test"], {"train": 17, "dev": 3, "test": 1}, "stand in for dev"),
        (["train"] * 20, {"train": 14, "dev": 3, "test": 3}, "seeded random split"),
        (["dev", "test"], {"dev": 1, "test": 1}, "no train split"),
        (["", ""], {"train": 1, "test": 1}, "one for train"),
        ([""], {"test": 1}, "only one document"),
    ],
)
def test_missing_splits(given, expected, told):
    rows = [("a", "b", "x", split) for split in given]
    corpus, _ = read({"t.csv": table(rows, (*HEADER[:3], "split"))})
    assert sizes(corpus) == expected
    assert told in corpus.notes[-1]


@pytest.mark.parametrize(
    ("suffix", "dev", "test", "train"),
    [
        ("", [0, 1, 23, 24], [21, 22], 19),
        ("@pitler", [0, 1, 23, 24], [21, 22], 19),
        ("@ji", [0, 1], [21, 22], 19),
        ("@lin", [22], [23], 20),
        ("@patterson", [0, 1], [23, 24], 21),
    ],
)
def test_wsj_splits(tmp_path, suffix, dev, test, train):
    lines = [pdtb2_pipe("Rain fell", "We left", section=f"{n:02}") for n in range(25)]
    library.add_corpus("pdtb", write_files(tmp_path / "in", {"a.pipe": "".join(lines)}), NO_PARSER)
    corpus = library.load_corpus("pdtb" + suffix)
    sections = {name: [int(each.id[4:6]) for each in corpus.split(name)] for name in corpus.splits}
    assert (sections["dev"], sections["test"], len(sections["train"])) == (dev, test, train)
    assert library.corpus_digest(corpus.name) == corpus.digest


def test_with_no_parser_the_corpus_has_no_syntax_and_says_why(file):
    corpus = library.load_corpus(str(file))
    assert (corpus.language, corpus.layers) == ("pl", frozenset())
    assert any("'pl' has no parser" in note for note in corpus.notes)


def test_english_with_no_syntax_is_parsed_on_the_parsers_tokens(tmp_path):
    text = table([("The dog didn't bark.", "It was asleep in the sun.", "Contingency")])
    corpus = library.add_corpus("mine", write_files(tmp_path / "in", {"t.csv": text}))
    assert corpus.layers == {"lemmas", "upos", "xpos", "heads", "brackets"}
    (words,) = load_parser().words("The dog didn't bark.")
    assert corpus.documents[0].sentences[0].forms == tuple(form for form, _, _ in words)
    assert any("parser's, not gold" in note for note in corpus.notes)


def test_treebank_trees_stay_and_dependencies_are_added(tmp_path):
    files = {
        "a.pipe": pdtb2_pipe("Rain fell", "We left", more={23: "0,0", 33: "0,1"}),
        "wsj_0201.mrg": "( (ODD (NP (NN Rain) (ZZ fell)) (NP (PRP We) (VBD left))) )",
    }
    corpus = library.add_corpus("mine", write_files(tmp_path / "in", files), "en")
    (sentence,) = corpus.documents[0].sentences
    assert (sentence.tree.children[0].label, sentence.xpos[1]) == ("ODD", "ZZ")
    assert sentence.upos and sentence.heads


def test_with_no_parser_a_layer_is_in_every_sentence_or_in_none(tmp_path):
    bare = "1\tOh" + "\t_" * 8 + "\n"
    text = conllu("so", misc={1: "Conn=B-conn"}) + conllu("go", None) + bare
    corpus = library.add_corpus("mine", write_files(tmp_path / "in", {"x.conllu": text}), NO_PARSER)
    assert all(each.upos and each.heads for each in corpus.documents[0].sentences)
    assert "brackets" not in corpus.layers


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("It was late and the shop had closed, but we went in.", "en"),
        ("Es war spät und der Laden war zu, aber wir gingen nicht.", "de"),
        ("Il est tard et le magasin est fermé, mais nous entrons.", "fr"),
        ("下雨了，所以我们回家。", "zh"),
        ("Ήταν αργά και φύγαμε.", "und"),
    ],
)
def test_language_is_inferred(text, language):
    assert infer_language([text]) == language


def test_a_path_is_cached_by_its_content(file, tmp_path):
    first = library.load_corpus(str(file))
    assert library.load_corpus(str(file)) is first
    file.write_text(table(POLISH, HEADER).replace("tak", "kat"), encoding="utf-8")
    assert library.corpus_digest(str(file)) != first.digest
    packed = write_files(tmp_path, {"c.zip": zipped({"x/y.csv": table(POLISH, HEADER)})})
    assert library.corpus_digest(str(packed / "c.zip")) == first.digest


def test_two_uploads_with_one_name_never_share_a_cache_entry():
    def stage(rows):
        files = files_from_uploads([("same.csv", table(rows, HEADER).encode())])
        return staging.staged_files(files, ImportOptions(), silent)

    assert stage(POLISH[:4]) == stage(POLISH[:4]) != stage(POLISH[4:8])


def test_one_file_brings_its_companions(tmp_path):
    files = {"x.rels": rels({}), "x.conllu": conllu("Rain fell ; we left", misc={3: "Conn=B-conn"})}
    files |= {"gold/00/a": standoff("0..2", "3..5"), "raw/00/a": "go on"}
    write_files(tmp_path, files)
    assert connectives_of(library.inspect_corpus(str(tmp_path / "x.rels"))[0]) == [";"]
    assert library.inspect_corpus(str(tmp_path / "gold/00/a"))[0].documents[0].forms == ("go", "on")


def test_a_zip_writes_nothing(tmp_path, home):
    folder = write_files(
        tmp_path / "a" / "b", {"c.zip": zipped({"../../out.csv": table(POLISH, HEADER)})}
    )
    assert library.load_corpus(str(folder / "c.zip")).documents
    assert not list(tmp_path.rglob("out.csv"))


@pytest.mark.parametrize(
    ("limit", "content", "message"),
    [
        ("MAX_UNPACKED_BYTES", zipped({"a.csv": "a" * 1000}), "unpacks to"),
        ("MAX_FILES", zipped({f"{n}.csv": "a" for n in range(501)}), "500 files"),
        ("MAX_FILE_BYTES", table(POLISH, HEADER), "for one file"),
        ("MAX_FILES", zipped({"a.csv": "a"})[:-30], "damaged"),
    ],
    ids=["unpacked", "files", "size", "truncated"],
)
def test_limits(tmp_path, monkeypatch, limit, content, message):
    monkeypatch.setattr(limits, limit, 500)
    with pytest.raises(DiscdashError, match=f"in.dat.*{message}"):
        library.load_corpus(str(write_files(tmp_path, {"in.dat": content}) / "in.dat"))


def test_stored_corpora_round_trip_and_newer_or_damaged_ones_are_refused(tmp_path):
    files = {"x.rels": rels({"unit2_toks": "2,4-5"}), "x.conllu": conllu("Rain fell ; we left")}
    corpus = make_corpus("x", read(files)[0].documents, "pt", ["a note"], {"why": 1})
    write_corpus(corpus, path := tmp_path / "x.json.gz")
    assert read_corpus(path, "x") == corpus
    stored = gzip.decompress(path.read_bytes())
    for content, message in [
        (stored.replace(b'"version":1', b'"version":3'), "Upgrade"),
        (stored[:-50], "damaged"),
    ]:
        path.write_bytes(gzip.compress(content))
        with pytest.raises(DiscdashError, match=message):
            read_corpus(path, "x")


def test_add_list_stats_and_remove(cli, file):
    status, output, errors = cli("corpus", "add", "mine", file, "--column", "document=")
    assert status == 0 and "40 read = 40 kept + 0 skipped" in output and "seeded" in errors
    assert json.loads(cli("corpus", "list", "--json")[1])["corpora"] == ["mine", "sample"]
    counts = json.loads(cli("corpus", "stats", "mine", "--json")[1])
    assert counts["splits"]["test"]["implicit"] == {"Comparison": 6}
    assert cli("corpus", "remove", "mine")[0] == 0
    assert library.corpus_names() == ["sample"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "mine", "bad.csv"], "bad.csv, line 2"),
        (["add", "mine", "other.csv"], "already called 'mine'"),
        (["add", "MINE", "my.csv"], "already called 'mine'"),
        (["add", "../up", "my.csv"], "cannot name a corpus"),
        (["add", "sample", "my.csv"], "reserved"),
        (["add", "new", "absent.csv"], "no such file"),
        (["add", "new", "my.csv", "--split", "lin"], "goes by WSJ section"),
        (["add", "new", "my.csv", "--language", "Polish"], "not a language code"),
        (["add", "new", "my.csv", "--column", "sens=x"], "Did you mean 'sense'"),
        (["stats", "gum"], "discdash corpus fetch gum"),
        (["stats", "mine@random"], "Unknown split"),
        (["remove", "sample"], "cannot be removed"),
        (["remove", "../mine"], "Unknown corpus"),
    ],
)
def test_a_refused_command_leaves_the_store_as_it_was(
    cli, file, home, monkeypatch, arguments, message
):
    others = {"bad.csv": table([("a", "b", "c", "d")]), "other.csv": table(POLISH[:9], HEADER)}
    monkeypatch.chdir(write_files(file.parent, others))
    library.add_corpus("mine", file)
    before = {path: path.read_bytes() for path in (home / "corpora").iterdir()}
    status, _, errors = cli("corpus", *arguments)
    assert status == 1 and message in errors
    assert {path: path.read_bytes() for path in (home / "corpora").iterdir()} == before
