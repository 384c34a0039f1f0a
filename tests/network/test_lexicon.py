import pytest
from syntax_support import from_arcs

from discdash.corpus.model import Document
from discdash.errors import DiscdashError
from discdash.network.augmentation import written_examples
from discdash.network.candidates import Candidates
from discdash.network.excerpts import sentence_of, tokenized
from discdash.network.lexicon import lexicon_for, own_lexicon_file, shipped_lexicon
from discdash.network.modifiers import with_modifier

HEADER = "type\tform\tsenses\tphrases\n"


def matches(text, language="en"):
    document = Document("d", "", (sentence_of(tokenized(text)),))
    return [document.words(range(*x)) for x in Candidates([], lexicon_for(language)).find(document)]


def write_own(text, encoding="utf-8"):
    own_lexicon_file().parent.mkdir(parents=True, exist_ok=True)
    own_lexicon_file().write_bytes(text.encode(encoding))


def test_every_choice_of_a_phrase_is_an_entry_with_its_full_sense():
    lexicon = shipped_lexicon()
    assert lexicon["for", "this", "reason"] == lexicon["for", "that", "reason"]
    assert lexicon["that", "'s", "why"].senses == ("Contingency.Cause.Result",)
    assert lexicon["that", "'s", "why"].type == "altlex"


def test_an_inverted_verb_is_a_candidate_only_where_it_could_be_one():
    assert matches("Had we left, he had time") == ["Had"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_user_s_entries_are_added_and_take_precedence(home, encoding):
    rows = "altlex\topener\tContingency.Cause.Result\tHere’s why, hence\r\n\t\t\t\r\n"
    write_own(HEADER.title() + rows, encoding)
    assert matches("Here's why we left") == matches("Here's why we left", "fr") == ["Here's why"]
    assert lexicon_for("en")[("hence",)].type == "altlex"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("phrase,sense\nso,result", "must start with"),
        (HEADER + "implicit\topener\t\tso", "line 2: the type is 'implicit'"),
        (HEADER + "altlex\topener\twhy\tso", "line 2: 'why' is no sense"),
        (HEADER + "altlex\topener\tresult", "line 2 has no phrase"),
    ],
    ids=range(4),
)
def test_a_faulty_lexicon_is_refused_with_its_line(home, text, message):
    write_own(text)
    with pytest.raises(DiscdashError, match=message):
        lexicon_for("en")


def test_each_written_example_has_two_arguments_or_a_span_that_is_no_signal():
    for document, other_uses in written_examples():
        [relation] = document.relations or [None]
        assert other_uses if relation is None else relation.arg1 and relation.arg2


@pytest.mark.parametrize(
    ("arcs", "expected"),
    [
        ("Go/VB/0/root two/CD/3/nummod days/NNS/5/obl after/IN/5/mark eating/VBG/1/advcl", 1),
        ("Wait/VB/0/root two/CD/3/nummod days/NNS/1/obl after/IN/5/mark eating/VBG/1/advcl", 3),
        ("Go/VB/0/root for/IN/3/case days/NNS/1/obl after/IN/5/mark eating/VBG/1/advcl", 3),
        ("Go/VB/0/root home/RB/1/advmod just/RB/5/advmod after/IN/5/mark eating/VBG/1/advcl", 2),
        ("Go/VB/0/root home/RB/1/advmod soon/RB/1/advmod after/IN/5/mark eating/VBG/1/advcl", 3),
    ],
    ids=["measure", "duration", "governed", "adverb", "adverb of the main clause"],
)
def test_a_connective_takes_its_own_modifier_only(arcs, expected):
    assert with_modifier(Document("d", "", (from_arcs(arcs),)), (3, 4)) == (expected, 4)
