import json

import numpy as np
import pytest

from discdash.corpus.library import load_corpus
from discdash.errors import DiscdashError
from discdash.representations import library, store
from discdash.representations.coverage import coverage_table
from discdash.representations.neighbours import nearest_words, overlaps, place_in_tree
from discdash.representations.projection import place_labels, project

VECTORS = "up 1 0\nHigher 2.0 0.2\nside 0 1\ndown -1 0\nzero 0 0\n"
PATHS = "00\tcat\t5\n00\tdog\t9\n00\tfox\t7\n010\tred\t4\n011\tblue\t6\n1\truns\t50\n"
KINDS = {
    "Tuesday": "monday tuesday wednesday thursday friday saturday sunday",
    "four": "one two three four five six seven eight nine ten eleven twelve twenty thirty",
    "might": "can could may might must shall should will would 'll 'd",
}


@pytest.fixture
def file(home, tmp_path):
    (tmp_path / "mine.txt").write_text(VECTORS)
    return tmp_path / "mine.txt"


@pytest.fixture
def clusters(home, tmp_path):
    (tmp_path / "paths").write_text(PATHS)
    return library.load_representation(tmp_path / "paths")


@pytest.mark.parametrize("name", library.SHIPPED)
def test_shipped_representations_have_learnt(name):
    about = library.describe(name)
    assert about["size"] == int(name.split("-")[1])
    losses = about["held_out"][str(about["size"])]
    assert losses["trained"] < 0.95 * losses["untrained"]
    representation = library.load_representation(name)
    assert min(representation.rows(["n't", "'s", "’s", ",", "The"])) >= 0
    for word, kind in KINDS.items():
        # A coarse cluster has hundreds of equally near words, so look through the whole of it.
        count = 6
        if about["kind"] == "clusters":
            count += len(place_in_tree(representation, word)[0].words)
        found = {each.word.lower() for each in nearest_words(representation, word, count)}
        assert len(found & set(kind.split())) >= 3, (word, found)
        assert not found & {other.lower() for other in KINDS if other != word}


def test_hpca_sizes_are_prefixes_and_all_thirteen_differ():
    small, large = map(library.load_representation, ("hpca-50", "hpca-200"))
    assert np.array_equal(small.vectors, large.vectors[:, :50])
    assert len(set(map(library.representation_digest, library.SHIPPED))) == 13


def test_quantising_keeps_each_vector_to_half_a_step(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(3, 20)) * [[1], [100], [0]]
    store.write_quantised(tmp_path, ["a", "b", "c"], vectors, {})
    stored = store.read_representation(tmp_path, "", store.read_about(tmp_path)).vectors
    assert (np.abs(stored - vectors).max(axis=1) <= np.abs(vectors).max(axis=1) / 250).all()


def test_a_file_is_read_once_and_again_when_it_changes(file, home):
    reports = []
    first = library.load_representation(file, lambda *report: reports.append(report))
    assert reports[-1] == (1, "reading mine.txt: 5 words")
    assert library.load_representation(file, lambda *_: pytest.fail("read twice")) is first
    file.write_text(VECTORS + "more 1 1\n")
    assert library.load_representation(file).words[-1] == "more"
    assert library.representation_digest(file) != first.digest
    assert len(list(home.glob("cache/vectors/*/about.json"))) == 1


def test_added_vectors_outlive_their_file_until_removed(file):
    digest = library.representation_digest(file)
    library.add_representation("mine", file)
    file.unlink()
    assert library.representation_names() == [*library.SHIPPED, "mine"]
    assert library.load_representation("mine").digest == digest
    library.remove_representation("mine")
    with pytest.raises(DiscdashError, match="Unknown representation 'mine'"):
        library.load_representation("mine")


@pytest.mark.parametrize("name", ["", "../up", "a:b", ".hidden", "onehot", "CNW-50", "Taken"])
def test_bad_names_are_refused(file, name):
    library.add_representation("taken", file)
    with pytest.raises(DiscdashError, match="name"):
        library.add_representation(name, file)
    assert library.user_names() == ["taken"]


@pytest.mark.parametrize("name", ["cnw-50", "absent", ".."])
def test_only_the_users_own_can_be_removed(home, name):
    with pytest.raises(DiscdashError, match="cannot be removed|no vectors named"):
        library.remove_representation(name)


def test_a_bad_file_leaves_the_store_as_it_was(file, home):
    file.write_text(VECTORS + "cut 1\n")
    with pytest.raises(DiscdashError, match="mine.txt, line 6"):
        library.add_representation("mine", file)
    assert not list(home.glob("vectors/*"))


@pytest.mark.parametrize(
    ("part", "content", "message"),
    [
        ("about.json", '{"format": 2}', "newer discdash"),
        ("about.json", "{", "damaged"),
        ("arrays.npz", "", "damaged"),
        ("vectors.f32", "abcd", "damaged"),
    ],
)
def test_a_newer_or_damaged_entry_is_refused_but_removable(file, home, cli, part, content, message):
    library.add_representation("mine", file)
    (home / "vectors" / "mine" / part).write_text(content)
    with pytest.raises(DiscdashError, match=message):
        library.load_representation("mine")
    assert cli("vectors", "list")[0] == cli("vectors", "remove", "mine")[0] == 0


def test_neighbours_are_ranked_by_cosine(file):
    found = nearest_words(library.load_representation(file), "up")
    assert found == [("Higher", 0.995), ("side", 0), ("zero", 0), ("down", -1)]
    assert overlaps([found[:2], found[1:]]).tolist() == [[2, 1], [1, 3]]


def test_brown_neighbours_follow_the_tree_then_frequency(clusters):
    expected = [("dog", 1), ("fox", 1), ("blue", 0.4), ("red", 0.4), ("runs", 0)]
    assert nearest_words(clusters, "cat") == expected
    branches = [branch[:3] for branch in place_in_tree(clusters, "red")]
    assert branches == [
        ("010", 1, ["red"]),
        ("011", 1, ["blue"]),
        ("00", 1, ["dog", "fox", "cat"]),
        ("1", 1, ["runs"]),
    ]


@pytest.mark.parametrize("method", ["pca", "tsne"])
def test_a_map_keeps_kinds_together_and_labels_apart(method):
    words = ["Monday", "Tuesday", "Friday", "Thursday", "two", "three", "four", "five"]
    points = project(library.load_representation("hpca-100"), words, method)
    distances = np.linalg.norm(points[:, None] - points, axis=2) + 9 * np.eye(8)
    assert (distances.argmin(axis=1) // 4).tolist() == [0] * 4 + [1] * 4
    assert len(np.unique(place_labels(np.zeros((8, 2)), words), axis=0)) == 8


def test_coverage_counts_distinct_words_and_tokens(file):
    lists = {"all": ["up", "Up", "Up", "higher", "never"], "heads": []}
    table = coverage_table([str(file)], lists).set_index("among").drop(columns="representation")
    assert table.loc["all"].to_dict() == {
        "words": 5,
        "distinct": 4,
        "missing": 3,
        "tokens": 5,
        "missing_tokens": 4,
        "missing_as_written": 3,
        "missing_lowercased": 1,
    }
    assert table.loc["heads", "missing"] == 0


def test_the_commands_add_list_and_query(file, cli):
    assert "5 words (case kept), 2 dimensions" in cli("vectors", "add", "mine", file)[1]
    assert json.loads(cli("vectors", "list", "--json")[1])["representations"][-1]["name"] == "mine"
    for name in ("mine", file):
        _, output, _ = cli("neighbours", "up", "--representation", name, "--top", 1, "--json")
        assert json.loads(output) == {"neighbours": [{"word": "Higher", "similarity": 0.995}]}
    status, output, errors = cli("neighbours", "higher", "--representation", "mine")
    assert status == 0 and "0.995" in output and "only as 'Higher'" in errors
    status, _, errors = cli("neighbours", "hihger", "--representation", "mine")
    assert status == 1 and "Did you mean: Higher?" in errors
    assert "missing_lowercased" in cli("vectors", "coverage", "mine", "--corpus", "sample")[1]


def test_induce_on_a_corpus_sees_its_training_text_only(home, cli):
    status, output, _ = cli(
        "induce", "--corpus", "sample", "--size", 20, "--min-count", 1, "--json"
    )
    assert (status, json.loads(output)["name"]) == (0, "sample-hpca-20")
    trained = {form.lower() for each in load_corpus("sample").split("train") for form in each.forms}
    assert set(library.load_representation("sample-hpca-20").words) <= trained


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["induce"], "Give either text files"),
        (["induce", "absent.txt"], "absent.txt does not exist"),
        (["neighbours", "a", "--representation", "cnw50"], "Did you mean 'cnw-50'"),
        (["neighbours", "a", "--representation", "no/such.vec"], "does not exist"),
        (["neighbours", "a", "--representation", "onehot"], "equally far apart"),
    ],
)
def test_mistakes_on_the_command_line(home, cli, arguments, message):
    status, _, errors = cli(*arguments)
    assert status == 1 and message in errors


def test_a_label_with_no_room_is_left_out_and_none_overlap():
    points = np.random.default_rng(0).normal(0.5, 0.05, (60, 2))
    places = place_labels(points, ["eightchr"] * 60, letter=0.025)
    shown = places[~np.isnan(places[:, 0])]
    overlapping = (np.abs(shown[:, None] - shown) < [0.2 - 1e-6, 0.03]).all(axis=2)
    assert 10 < len(shown) < 60 and overlapping.sum() == len(shown)


@pytest.mark.parametrize("text", ["uzavřen 1 0\nmost 0 1\n", "0\tuzavřen\t5\n1\tmost\t2\n"])
def test_the_words_encoding_is_told_and_can_be_named(file, cli, text):
    file.write_bytes(text.encode("cp1250"))
    assert "another encoding" in cli("vectors", "add", "guessed", file)[1]
    assert library.load_representation(file).words[0] == "uzavøen"
    assert "Windows-1250" in cli("vectors", "add", "named", file, "--encoding", "cp1250")[1]
    assert library.load_representation("named").words[0] == "uzavřen"
    assert "not valid" in cli("vectors", "add", "wrong", file, "--encoding", "utf-8")[2]
