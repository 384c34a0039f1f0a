import shutil
from dataclasses import replace

from corpus_files import write_files

from discdash.corpus import library
from discdash.corpus.model import Document, Relation, Verdict
from discdash.corpus.serialization import make_corpus, read_corpus, write_corpus
from discdash.syntax.sentence import Sentence

TEXT = "Because it rained, we left.\n\nSo?"
PLAIN = Document(
    "one",
    "train",
    (
        Sentence(("Because", "it", "rained", ",", "we", "left", "."), glued=frozenset({2, 5})),
        Sentence(("So", "?"), glued=frozenset({0})),
    ),
    (Relation("explicit", ("Contingency.Cause",), (1, 2, 3), (4, 5, 6), "because", (0,)),),
    ((0, 1),),
)
FULL = replace(
    PLAIN,
    relations=(
        replace(
            PLAIN.relations[0],
            arg2_first=True,
            probabilities={"Contingency.Cause": 0.9},
            origin="predicted",
        ),
    ),
    text=TEXT,
    offsets=((0, 7), (8, 10), (11, 17), (17, 18), (19, 21), (22, 26), (26, 27), (29, 31), (31, 32)),
    paragraph_starts=(1,),
    headings=(1,),
    verdicts=(Verdict((0, 1), 0.8, {"ud": 0.8}, {"Contingency.Cause": 0.9}),),
)


def test_the_optional_layers_are_stored_and_leave_the_digest_alone(tmp_path):
    corpus = make_corpus("full", [FULL])
    write_corpus(corpus, tmp_path / "full.json.gz")
    assert read_corpus(tmp_path / "full.json.gz", "full") == corpus
    assert corpus.digest == make_corpus("plain", [PLAIN]).digest


def test_tokens_lead_back_to_their_characters_and_paragraphs():
    assert [TEXT[a:b] for a, b in FULL.characters([1, 2, 4, 5, 6])] == ["it rained", "we left."]
    assert FULL.words([1, 2, 4, 5, 6, 7]) == "it rained we left. So"
    assert FULL.paragraphs == (range(1), range(1, 2))
    assert PLAIN.paragraphs == (range(2),)


def test_roles_are_kept_apart_from_text_order():
    fronted = Relation.from_roles("implicit", ["Contingency.Purpose"], [5, 4], [0, 1])
    assert (fronted.arg1, fronted.arg2, fronted.roles) == ((0, 1), (4, 5), ((4, 5), (0, 1)))


def test_without_roles_a_connective_that_comes_first_belongs_to_the_first_argument():
    [fronted] = PLAIN.relations
    assert fronted.roles == ((4, 5, 6), (1, 2, 3))
    assert replace(fronted, connective_tokens=(3,)).roles == ((1, 2, 3), (4, 5, 6))


def test_a_conllu_file_gives_its_roles_and_paragraphs(tmp_path):
    def line(number, form, misc="_"):
        return f"{number}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n"

    item = "PDTB=Explicit:Contingency.Cause.Reason:because:1:4-5:2-3"
    first = [line(1, "Because", item), *map(line, range(2, 6), ["it", "rained", "we", "left"])]
    text = "".join(["# newpar\n", *first, "\n# newpar\n", line(1, "Good")])
    corpus, _ = library.inspect_corpus(str(write_files(tmp_path / "in", {"a_train.conllu": text})))
    [document] = corpus.documents
    assert [document.words(part) for part in document.relations[0].roles] == [
        "we left",
        "it rained",
    ]
    assert document.relations[0].arg2_first
    assert len(document.paragraphs) == 2


def test_the_sample_has_roles():
    relations = [each for doc in library.load_corpus("sample").documents for each in doc.relations]
    assert {each.arg2_first for each in relations} == {True, False}


def test_gum_stored_without_roles_gains_them_from_its_download(gum, tmp_path, monkeypatch):
    download = library.downloads_path("gum")
    monkeypatch.setenv("DISCDASH_HOME", str(tmp_path))
    shutil.copytree(download, library.downloads_path("gum"))
    bare = [replace(doc, relations=(), paragraph_starts=()) for doc in gum.documents[:1]]
    write_corpus(replace(gum, documents=tuple(bare)), library.stored_path("gum"))
    monkeypatch.setattr(library, "read_header", lambda path: {"digest": gum.digest})
    assert library.load_corpus("gum") == gum
