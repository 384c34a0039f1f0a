import gzip
from itertools import combinations

import numpy as np
import pytest

from discdash.errors import DiscdashError
from discdash.progress import silent
from discdash.representations import library
from discdash.representations.induction import cnw, hlbl, hpca, methods, nltk_text, text
from discdash.representations.induction.brown_search import Exchange, merge_classes
from discdash.representations.induction.plain_text import file_passages
from discdash.representations.induction.tokens import tokenize
from discdash.representations.neighbours import nearest_words

KINDS = {
    "day": ["pirmadienį", "antradienį", "trečiadienį", "penktadienį"],
    "who": ["Ona", "Jonas", "Rūta", "Tomas"],
    "verb": ["mato", "perka", "turi", "neša"],
    "number": ["du", "tris", "penkis", "šešis"],
    "thing": ["namus", "arklius", "stalus", "laivus"],
}


def sentences(count=1500):
    random = np.random.default_rng(0)
    orders = ("day , who verb number thing .", "who verb number thing .")
    return [
        [str(random.choice(KINDS.get(kind, [kind]))) for kind in orders[random.integers(2)].split()]
        for _ in range(count)
    ]


def induce(name, method, size=7, **options):
    return methods.induce(name, lambda _: sentences(), "a grammar", method, size, **options)


@pytest.fixture
def small_text(tmp_path):
    return text.Spool.write(sentences(400), tmp_path).text(False, None)


@pytest.mark.parametrize("method", methods.METHODS)
def test_each_method_learns_the_kinds_of_a_small_grammar(home, method):
    reports = []
    about = induce("mine", method, progress=lambda fraction, _: reports.append(fraction))
    losses = about["held_out"]["7"]
    assert losses["trained"] < 0.9 * losses["untrained"]
    assert reports == sorted(reports) and reports[0] >= 0 and reports[-1] <= 1
    mine = library.load_representation("mine")
    for words in KINDS.values():
        found = {each.word.lower() for each in nearest_words(mine, words[0], 3)}
        assert found == {word.lower() for word in words[1:]}
    assert not list((home / "cache" / "induction").iterdir())


@pytest.mark.parametrize("method", methods.METHODS)
def test_the_same_seed_gives_the_same_result(home, method):
    assert induce("first", method, seed=3)["digest"] == induce("again", method, seed=3)["digest"]


def test_another_seed_gives_other_vectors(home):
    assert induce("first", "hlbl", seed=3)["digest"] != induce("other", "hlbl", seed=4)["digest"]


def mutual_information(tokens, classes):
    pairs = np.zeros((classes.max() + 1,) * 2)
    np.add.at(pairs, (classes[tokens], classes[np.roll(tokens, -1)]), 1 / len(tokens))
    chance = np.outer(pairs.sum(axis=1), pairs.sum(axis=0))
    return (pairs[pairs > 0] * np.log(pairs[pairs > 0] / chance[pairs > 0])).sum()


@pytest.fixture
def random_tokens():
    return (np.random.default_rng(1).random(600) ** 2 * 13).astype(np.int32)


def test_exchange_ends_where_no_move_raises_the_mutual_information(random_tokens):
    search = Exchange(text.pair_counts(random_tokens, 13), np.minimum(np.arange(13), 4), 4)
    search.run(50, silent)
    reached = mutual_information(random_tokens, search.classes)
    assert sorted(set(search.classes[:-1])) == [0, 1, 2, 3]
    for word in range(12):
        for target in range(4):
            moved = search.classes.copy()
            moved[word] = target
            assert mutual_information(random_tokens, moved) <= reached + 1e-12


def test_each_merge_is_the_one_that_keeps_most_mutual_information(random_tokens):
    classes = np.arange(13)
    pairs = text.pair_counts(random_tokens, 13).toarray().astype(np.int32)
    merges = merge_classes(pairs, 1, silent)
    assert len(merges) == 11
    for kept, gone in merges:
        best = max(
            mutual_information(random_tokens, np.where(classes == second, first, classes))
            for first, second in combinations(set(classes[:-1]), 2)
        )
        classes = np.where(classes == gone, kept, classes)
        assert mutual_information(random_tokens, classes) == pytest.approx(best)


def test_cnw_gradients_match_finite_differences(small_text):
    random = np.random.default_rng(0)
    network = cnw.WindowScorer.untrained(small_text.n_types, 4, random)
    network.vectors *= 20
    ngrams = next(text.shuffled_windows(small_text.train, 5, random))[:20]
    _, words, by_word, by_weights = network.gradients(ngrams)
    by_vectors = np.zeros_like(network.vectors)
    np.add.at(by_vectors, words, by_word)
    parameters = (network.vectors, network.hidden, network.bias, network.output)
    for values, slope in zip(parameters, (by_vectors, *by_weights), strict=True):
        step = 2e-3 * slope / np.linalg.norm(slope)
        values += step
        above = network.gradients(ngrams)[0]
        values -= 2 * step
        below = network.gradients(ngrams)[0]
        values += step
        assert above - below == pytest.approx(2 * (step * slope).sum(), rel=0.03)


def test_hlbl_probabilities_sum_to_one(small_text):
    random = np.random.default_rng(0)
    vectors = random.normal(size=(small_text.n_types, 4)).astype(np.float32)
    tree = hlbl.build_tree(vectors, small_text.counts)
    model = hlbl.LogBilinear.on_tree(vectors, np.ones((5, 4), np.float32), tree, small_text.counts)
    model.node_vectors[:] = random.normal(size=model.node_vectors.shape)
    ngrams = [np.int32([[1, 2, 3, 4, 5, word]]) for word in range(small_text.n_types)]
    assert sum(2 ** -model.bits(each) for each in ngrams) == pytest.approx(1)


def test_hpca_is_pca_of_square_roots_of_context_probabilities(small_text):
    counts = np.zeros((small_text.n_types,) * 2)
    for distance in (-2, -1, 1, 2):
        np.add.at(counts, (small_text.train, np.roll(small_text.train, distance)), 1)
    roots = np.sqrt(counts[:-1, :-1] / counts[:-1, :-1].sum(axis=1, keepdims=True))
    left, strengths, _ = np.linalg.svd(roots - roots.mean(axis=0))
    vectors = hpca.induce(small_text, 4, 0, silent).vectors
    assert np.allclose(np.abs(vectors), np.abs(left * strengths)[:, :4], atol=1e-6)


def test_chunks_lose_no_pair_and_no_ngram(monkeypatch):
    tokens = np.arange(500, dtype=np.int32)
    monkeypatch.setattr(text, "_CHUNK", 300)
    assert np.array_equal(text.pair_counts(tokens, 500).toarray(), np.roll(np.eye(500), 1, 1))
    windows = np.concatenate(list(text.shuffled_windows(tokens, 3, np.random.default_rng(0))))
    assert sorted(windows[:, 0]) == list(range(498))


def test_held_out_text_is_not_trained_on(tmp_path):
    numbered = text.Spool.write([[str(number) for number in range(2000)]], tmp_path).text(False, 1)
    assert (len(numbered.train), len(numbered.held_out)) == (1900, 100)
    assert set(numbered.held_out) == {len(numbered.words)}


@pytest.mark.parametrize(
    ("written", "tokens"),
    [
        ("I don’t, can't or cannot.", "I do n't , ca n't or can not ."),
        ("It's Ann's; we'll do n't 's", "It 's Ann 's ; we 'll do n't 's"),
        ("“Well-known” e-mail—at 3 o'clock…", '" Well - known " e-mail -- at 3 o\'clock ...'),
        (
            "Mr. Lee of the U.S. paid $1,200.50 (5%).",
            "Mr. Lee of the U.S. paid $ 1,200.50 ( 5 % ) .",
        ),
        ("l'e\u0301te\u0301, नमस्ते। Привет!", "l' été , नमस्ते । Привет !"),
        ("你好。", "你 好 。"),
    ],
)
def test_tokens(written, tokens):
    assert tokenize(written) == tokens.split()


@pytest.mark.parametrize(
    ("corpus", "raw", "tokens"),
    [
        ("brown", "``/`` Isn't/bez* 1/2/cd odd/jj ''/'' ?/. ?/.", '" Is n\'t 1/2 odd " ?'),
        (
            "reuters",
            "ACME &lt;AC> UP\n  Acme &lt;AC.N> and &lt;Beta Ltd> rose",
            "Acme and Beta Ltd rose",
        ),
        ("masc_tagged", "We_PRP do_VBP n't_RB =_SYM =_SYM =_SYM", "We do n't ="),
        ("gutenberg", "CHAPTER I\n\n3:14 It was _so_.", "It was so ."),
    ],
)
def test_nltk_mark_up_is_removed(corpus, raw, tokens):
    assert tokenize(nltk_text.CORPORA[corpus](raw)) == tokens.split()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_text_reads_alike_however_it_is_saved(tmp_path, monkeypatch, encoding, pack):
    monkeypatch.setattr("discdash.representations.streams.HEAD", 101)
    (tmp_path / "text").write_bytes(pack(("Café isn’t\r\nopen. " * 20).encode(encoding)))
    (tmp_path / ".DS_Store").write_bytes(b"\0\0\0\1")
    tokens = [token for each in file_passages([tmp_path], False, silent) for token in each]
    assert tokens == ["Café", "is", "n't", "open", "."] * 20


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"Too short.", {}, "3 tokens, and induction needs at least 1,000"),
        (b"a b c " * 500, {"size": 3}, "Only 3 words occur at least 2 times"),
        (b"a b c " * 500, {"min_count": 900}, "Fewer than two words"),
        (b"a b c " * 500, {"size": 1}, "runs from 2 to 1,000"),
        (b"a b c " * 500, {"method": "glove"}, "Unknown method"),
        (b"\x7fELF\0\1\2" * 500, {}, "not plain text"),
        ("привет мир ".encode("cp1251") * 500, {}, "Save it as UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_text_is_refused_and_stores_nothing(home, tmp_path, content, options, message):
    (tmp_path / "text").write_bytes(content)
    with pytest.raises(DiscdashError, match=message):
        methods.induce(
            "mine", lambda _: file_passages([tmp_path / "text"], False, _), "", **options
        )
    assert not list(home.glob("vectors/*"))
