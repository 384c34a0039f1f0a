import pytest

from discdash.corpus.model import Document, Relation
from discdash.errors import DiscdashError
from discdash.syntax.sentence import Sentence
from discdash.tasks.implicit import lexicons
from discdash.tasks.implicit.arguments import pairs_of
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.examples import adjacent_pairs, examples_of, relation_at
from discdash.tasks.implicit.templates import TEMPLATES


def sentence(table, brackets):
    forms, lemmas, upos, xpos, heads, deprels = zip(
        *(row.split("/") for row in table.split()), strict=True
    )
    return Sentence(forms, lemmas, upos, xpos, tuple(map(int, heads)), deprels, brackets)


FIRST = sentence(
    "Sales/sale/NOUN/NNS/1/nsubj rose/rise/VERB/VBD/-1/root 5/5/NUM/CD/3/nummod "
    "%/%/SYM/NN/1/obj ././PUNCT/./1/punct",
    "(ROOT (S (NP (NNS)) (VP (VBD) (NP (CD) (NN))) (.)))",
)
SECOND = sentence(
    "It/it/PRON/PRP/3/nsubj wo/will/AUX/MD/3/aux n't/not/PART/RB/3/advmod "
    "gain/gain/VERB/VB/-1/root $/$/SYM/$/3/obj 9/9/NUM/CD/4/nummod ././PUNCT/./3/punct",
    "(ROOT (S (NP (PRP)) (VP (MD) (RB) (VP (VB) (NP ($) (CD)))) (.)))",
)
RELATION = Relation(
    "implicit", ("Comparison.Contrast",), tuple(range(5)), tuple(range(5, 12)), "but"
)
DOCUMENT = Document("d", "train", (FIRST, SECOND), (RELATION,))
LEXICONS = {
    "levin": {"rise": ["45.6", "51.1"], "gain": ["45.6"]},
    "mpqa": {"gain": ["positive"], "rise": ["positive"]},
    "inquirer": {"rise": ["motion"], "gain": ["possession"]},
}


@pytest.mark.parametrize(
    ("name", "feature", "value"),
    [
        ("productions", "Arg1 VP → VBD NP", 1),
        ("productions", "both S → NP VP .", 1),
        ("productions", "Arg2 VP → VBD NP", None),
        ("vp-length", "Arg1 mean length", 0.3),
        ("vp-length", "Arg2 mean length", 0.4),
        ("verb-classes", "1 verb pairs share a class", 1),
        ("modality", "Arg2 will", 1),
        ("modality", "Arg1 has a modal", None),
        ("polarity", "Arg1 positive × Arg2 negated positive", 1),
        ("polarity", "Arg2 positive", None),
        ("polarity", "Arg2 neutral: 2", 1),
        ("semantic-tags", "Arg1 motion × Arg2 possession", 1),
        ("numbers", "Arg1 percentage × Arg2 money", 1),
        ("numbers", "Arg1 number", None),
        ("first-last", "Arg2 first three It wo n't", 1),
        ("first-last", "first words Sales × It", 1),
        ("first-last", "last words 5 × 9", 1),
        ("ud", "Arg2 root lemma gain", 1),
        ("ud", "Arg1 has NUM as nummod", 1),
        ("ud", "one sentence", None),
        ("clauses", "tense VBD → MD", 1),
        ("clauses", "negation False → True", 1),
        ("clauses", "same ending", 1),
    ],
)
def test_template(name, feature, value):
    template = TEMPLATES[name]
    [pair] = pairs_of([(DOCUMENT, RELATION)], "ptb")
    lexicon = [LEXICONS[template.lexicon]] if template.lexicon else []
    assert template.extract(*pair, *lexicon).get(feature) == value


def test_adjacent_sentences_take_their_relations_sense_or_none():
    opened = sentence("But/but/CCONJ/CC/1/cc go/go/VERB/VB/-1/root", None)
    inner = sentence("If/if/SCONJ/IN/1/mark asked/ask/VERB/VBN/2/advcl go/go/VERB/VB/-1/root", None)
    document = Document(
        "d", "train", (FIRST, SECOND, opened, inner), (RELATION,), ((12, 13), (14, 15))
    )
    examples = examples_of([document], "adjacent")
    assert [example.label for example in examples] == ["Comparison", "NoRel"]
    assert [relation_at(document, each.index) for each in examples] == adjacent_pairs(document)
    assert examples[1].relation.arg2 == (14, 15, 16)


@pytest.mark.parametrize(
    ("scope", "level", "labels"),
    [
        ("all", 1, ["Comparison"]),
        ("across", 2, ["Comparison.Contrast"]),
        ("within", 1, []),
        ("untyped", 1, []),
    ],
)
def test_scopes_and_levels(scope, level, labels):
    assert [example.label for example in examples_of([DOCUMENT], scope, level)] == labels


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text", "entries"),
    [
        (
            "levin",
            "Give: 13.1, 29.4\n\nput up\t9.1\n",
            {"give": ["13.1", "29.4"], "put up": ["9.1"]},
        ),
        (
            "mpqa",
            "type=weaksubj len=1 word1=glum pos1=adj stemmed1=n priorpolarity=negative\n",
            {"glum": ["negative"]},
        ),
        (
            "inquirer",
            "Tags\nEntry;Source;Strong;Active;Defined\nPUSH#1;H4;Strong;;verb\nPUSH#2;H4;;Active;\n",
            {"push": ["Active", "Strong"]},
        ),
    ],
)
def test_a_users_original_replaces_the_stand_in(home, tmp_path, cli, name, text, entries, encoding):
    path = tmp_path / "lexicon.txt"
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert cli("lexicon", "add", name, path)[0] == 0
    assert lexicons.load_lexicon(name) == entries
    assert "(your copy)" in cli("lexicon", "list")[1]


@pytest.mark.parametrize("name", lexicons.LEXICONS)
def test_the_wrong_file_is_refused_and_the_earlier_copy_kept(home, tmp_path, name):
    (tmp_path / "prose.txt").write_text("Not a lexicon at all.\n")
    with pytest.raises(DiscdashError, match=r"prose\.txt, line 1: expected"):
        lexicons.add_lexicon(name, tmp_path / "prose.txt")
    assert not (home / "lexicons").exists()


@pytest.fixture
def no_nltk_data(home, tmp_path, monkeypatch):
    import nltk

    (tmp_path / "nltk_data").mkdir()
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk_data")])


def test_a_missing_lexicon_is_an_error_with_its_remedy(no_nltk_data, cli):
    assert lexicons.missing_lexicons(ImplicitConfig(extra="all").extra) == list(lexicons.LEXICONS)
    status, _, errors = cli("implicit", "--corpus", "sample", "--extra", "polarity")
    assert status == 1
    assert "discdash lexicon fetch mpqa" in errors


def test_stand_ins_are_read_through_nltk(nltk_data):
    assert "13.1" in lexicons.load_lexicon("levin")["give"]
    assert lexicons.load_lexicon("mpqa")["awful"] == ["negative"]
    assert "verb.communication" in lexicons.load_lexicon("inquirer")["say"]
