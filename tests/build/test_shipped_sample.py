from collections import Counter, defaultdict

import pytest

from discdash.build.sample_markup import NOTES, compile_sample, read_texts
from discdash.corpus.library import load_corpus
from discdash.corpus.model import PDTB_SENSES
from discdash.files.paths import data_dir
from discdash.syntax.parser import load_parser


@pytest.fixture(scope="module")
def sample():
    return load_corpus("sample")


def implicit_relations(documents):
    return [
        (document, relation)
        for document in documents
        for relation in document.relations
        if relation.type == "implicit"
    ]


def test_is_what_its_sources_and_the_shipped_parser_give(sample):
    rebuilt = compile_sample(read_texts(data_dir() / "sample" / "texts"), load_parser())
    stale = [each.id for each in rebuilt.documents if each != sample.by_id.get(each.id)]
    assert (stale, rebuilt.digest) == ([], sample.digest), "run `discdash sample compile`"
    assert sample.notes == NOTES


def test_is_large_enough(sample):
    relations = implicit_relations(sample.documents)
    senses = Counter(relation.sense() for _, relation in relations)
    assert len(sample.documents) >= 48
    assert len(relations) >= 700
    assert min(senses[sense] for sense in PDTB_SENSES) >= 110
    assert sum(document.within_sentence(relation) for document, relation in relations) >= 30
    assert sum(len(document.connectives) for document in sample.documents) >= 480


@pytest.mark.parametrize("split", ["train", "dev", "test"])
def test_each_split_has_every_genre_and_sense(sample, split):
    genres = {document.genre for document in sample.documents}
    senses = Counter(relation.sense() for _, relation in implicit_relations(sample.split(split)))
    assert len(genres) >= 6
    assert {document.genre for document in sample.split(split)} == genres
    assert min(senses[sense] for sense in PDTB_SENSES) >= 20


@pytest.mark.parametrize(
    "word", ["and", "as", "so", "but", "or", "when", "since", "before", "after", "until", "once"]
)
def test_common_connectives_have_other_uses_too(sample, word):
    uses = Counter(
        any(start <= at < end for start, end in document.connectives)
        for document in sample.documents
        for at, form in enumerate(document.forms)
        if form.lower() == word
    )
    assert min(uses[True], uses[False]) >= 3


def test_no_sentence_beyond_a_sign_off_is_repeated(sample):
    sentences = [each for document in sample.documents for each in document.sentences]
    counts = Counter(sentence.forms for sentence in sentences if len(sentence) > 4)
    assert [forms for forms, count in counts.items() if count > 1] == []


@pytest.mark.parametrize("argument", ["arg1", "arg2"])
@pytest.mark.parametrize(("part", "frequent"), [(slice(1), 10), (slice(None), 20)])
def test_no_first_or_frequent_word_gives_a_sense_away(sample, argument, part, frequent):
    senses_of = defaultdict(Counter)
    for document, relation in implicit_relations(sample.documents):
        for word in {document.forms[at].lower() for at in getattr(relation, argument)[part]}:
            senses_of[word][relation.sense()] += 1
    shares = {
        word: max(senses.values()) / senses.total()
        for word, senses in senses_of.items()
        if senses.total() >= frequent
    }
    assert len(shares) >= 5
    assert {word: share for word, share in shares.items() if share > 0.7} == {}


def test_a_sense_does_not_give_the_next_away(sample):
    following = defaultdict(Counter)
    for document in sample.documents:
        senses = [relation.sense() for _, relation in implicit_relations([document])]
        for sense, after in zip(senses, senses[1:], strict=False):
            following[sense][after] += 1
    assert max(max(counts.values()) / counts.total() for counts in following.values()) < 0.45
