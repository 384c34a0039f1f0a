import bz2
import gzip
import lzma
import tarfile
import unicodedata
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from discdash.errors import DiscdashError
from discdash.progress import silent
from discdash.representations import store, streams
from discdash.representations.formats import lines, text_vectors
from discdash.representations.readers import convert

WORDS = ["the", "Café", "1999", "#", "NA"]
VECTORS = np.float32([[0.5, -1, 2], [0.25, 0, 1e-3], [3, 4, 5], [-0.5, 0.125, 1], [7, 8, 9]])


def numbers(row, sign=""):
    return " ".join(f"{float(value):{sign}}" for value in row)


def glove(words=WORDS, vectors=VECTORS):
    rows = zip(words, vectors, strict=True)
    return "".join(f"{word} {numbers(row)}\n" for word, row in rows).encode()


def binary(words=WORDS, vectors=VECTORS, end=b"\n"):
    rows = zip(words, vectors, strict=True)
    body = b"".join(word.encode() + b" " + row.astype("<f4").tobytes() + end for word, row in rows)
    return b"%d %d\n" % vectors.shape + body


WORD_LIST = "\n".join(WORDS).encode() + b"\n"
MATRIX = "".join(numbers(row, "+") + " \n" for row in VECTORS).encode()


@pytest.fixture
def read(tmp_path_factory):
    """Converts bytes, or a folder of named files, or one of those files."""

    def run(content, pick=""):
        folder = tmp_path_factory.mktemp("files")
        path = folder / "input"
        if isinstance(content, dict):
            path.mkdir()
            for name, data in content.items():
                (path / name).write_bytes(data)
        elif isinstance(content, bytes):
            path.write_bytes(content)
        else:
            path = content
        convert(path / pick, folder / "out", silent)
        run.about = store.read_about(folder / "out")
        return store.read_representation(folder / "out", "test", run.about)

    return run


SAME_VECTORS = {
    "glove": glove(),
    "word2vec": b"5 3\n" + glove(),
    "trailing spaces": b"5 3 \n" + glove().replace(b"\n", b" \n"),
    "crlf": (b"5 3\n" + glove()).replace(b"\n", b"\r\n"),
    "cr": glove().replace(b"\n", b"\r"),
    "tabs": glove().replace(b" ", b"\t"),
    "double spaces": glove().replace(b" ", b"  "),
    "blank lines": b"\n" + glove().replace(b"\n", b"\n\n"),
    "no last newline": glove().rstrip(),
    "byte-order mark": b"\xef\xbb\xbf5 3\n" + glove(),
    "utf-16": glove().decode().encode("utf-16"),
    "utf-16 unmarked": glove().decode().encode("utf-16-be"),
    "windows-1252": glove().decode().encode("cp1252"),
    "decomposed accents": glove().replace("é".encode(), "e\u0301".encode()),
    "binary": binary(),
    "binary without newlines": binary(end=b""),
    "gzip": gzip.compress(glove()),
    "bzip2": bz2.compress(binary()),
    "xz": lzma.compress(glove()),
    "h-pca download": {"words.txt": WORD_LIST, "vectors.txt": MATRIX},
    "h-pca toolkit": {
        "words.txt": MATRIX,
        "target_words.txt": WORD_LIST,
        "context_words.txt": b"a\nb\nc\nd\ne\n",
        "vocab.txt": b"the 9\nof 8\n",
    },
    "h-pca with counts": {"a": WORD_LIST.replace(b"\n", b" 12\n"), "b": gzip.compress(MATRIX)},
    "beside a readme": {"README": b"Some vectors, of size 3.\n", "vectors": glove()},
}


@pytest.mark.parametrize("layout", SAME_VECTORS)
def test_every_layout_gives_the_same_vectors_and_digest(read, layout):
    found = read(SAME_VECTORS[layout])
    assert found.words == WORDS
    assert np.array_equal(found.vectors, VECTORS)
    assert found.digest == read(glove()).digest


@pytest.mark.parametrize("half", ["words.txt", "target_words.txt"])
def test_either_file_of_a_pair_finds_the_other(read, half):
    assert read(SAME_VECTORS["h-pca toolkit"], half).words == WORDS


def test_archives_are_read_in_place(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "pair.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model/words.txt", WORD_LIST)
        archive.writestr("model/vectors.txt", MATRIX)
        archive.writestr("__MACOSX/model/._words.txt", b"\0\5")
    (tmp_path / "model.bin").write_bytes(binary())
    with tarfile.open(tmp_path / "one.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "model.bin", "model.bin")
    for name in ("pair.zip", "one.tar.gz"):
        assert np.array_equal(read(tmp_path / name).vectors, VECTORS)
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    "word", [". . .", "at name@domain.com", ".\xa0.", "\xa0", "a\u2028b", "\x85", "route 66", "nan"]
)
@pytest.mark.parametrize("place", [0, 4])
def test_odd_words_stay_whole(read, word, place):
    words = [*WORDS[:place], word, *WORDS[place + 1 :]]
    found = read(glove(words))
    assert found.words == words
    assert np.array_equal(found.vectors, VECTORS)


def test_newlines_and_spaces_inside_binary_vectors(read):
    vectors = np.frombuffer(b"\n \n?" * 15, "<f4").reshape(5, 3)
    assert np.array_equal(read(binary(vectors=vectors, end=b"")).vectors, vectors)


def test_the_first_duplicate_is_kept_and_reported(read):
    found = read(glove(["a", "b", "a", "c", "b"]))
    assert found.words == ["a", "b", "c"]
    assert np.array_equal(found.vectors, VECTORS[[0, 1, 3]])
    assert "2 (first at line 3)" in read.about["notes"][0]


def test_an_unknown_word_gets_the_mean_and_not_turians_row(read):
    found = read(gzip.compress(glove(["*UNKNOWN*", *WORDS[1:]])))
    assert np.allclose(found.lookup(["unseen"])[0], VECTORS.mean(axis=0))


@pytest.mark.parametrize(
    ("words", "looked_up", "rows"),
    [
        (["<UNK>", "the", "cat", "1", "0"], ["The", "12"], [1, -1]),
        (["The", "the", "cat", "'s", "--"], ["The", "Cat", "’s", "—"], [0, -1, 3, 4]),
        (["the", "0", "0th", "cat", "dog"], ["1,250.5", "19th"], [1, 2]),
    ],
)
def test_lookup_follows_the_vocabularys_conventions(read, words, looked_up, rows):
    assert read(glove(words)).rows(looked_up).tolist() == rows


@pytest.mark.parametrize("separator", [b"\t", b" "])
def test_brown_paths_stay_text(read, separator):
    paths = b"01\tNone\t7\n001\tcat\t9\n001\t10\t3\n1\tNA\t1\n".replace(b"\t", separator)
    found = read(paths)
    assert [found.paths[at] for at in found.lookup(["None", "cat", "10"])] == ["01", "001", "001"]
    assert found.words[0] == "cat"
    assert found.lookup(["unseen"]).tolist() == [-1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "input is empty"),
        (b"5 3\n", "promises 5 words, but 0 follow"),
        (b"0 3\n", "no words"),
        (b"9 3\n" + glove(), "line 1: the header promises 9 words, but 5 follow"),
        (b"5 99999\n" + glove(), "99,999 dimensions"),
        (glove() + b"cut 0.5 0.5\n", "line 6: 2 numbers where 3 were expected"),
        (glove() + b"long 0.5 0.5 0.5 0.5\n", "line 6: 4 numbers where 3 were expected"),
        (glove() + b"bad 0.5 x 0.5\n", "line 6: 'x' is not a finite number"),
        (glove() + b"bad 0.5 nan 0.5\n", "line 6: 'nan' is not a finite number"),
        (glove() + b"bad 0.5 1e99 0.5\n", "line 6: '1e99' is not a finite number"),
        (b"a 0,5 0,25\nb 1,5 2,5\n", "line 1: .* is not a word followed by numbers"),
        (glove().replace(b" ", b","), "with spaces between them"),
        (b"Just some prose, as it happens.\n", "Known formats"),
        (binary()[:-6], "word 5: the data does not match"),
        (binary(vectors=VECTORS * np.float32("nan")), "word 1: its vector is not finite"),
        (gzip.compress(glove())[:-12], "input cannot be read"),
        (b"PK\x03\x04 and no more", "input cannot be read"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "fastText model. Use the .vec file"),
        (b"\x80\x04\x95", "pickle"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"0\ta\t1\n1\tb\t1\n12\tc\t1\n", "line 3: expected up to 1000 bits"),
        (WORD_LIST, "words but no numbers"),
        (MATRIX, "numbers but no words"),
        ({"a": WORD_LIST + b"more\n", "b": MATRIX}, "a has 6 words, but b has 5 rows"),
        ({"a": WORD_LIST, "b": MATRIX, "c": MATRIX}, "several word lists and matrices"),
        ({"a": glove(), "b": binary()}, r"several sets of vectors \(a, b\)"),
        ({}, "holds no word vectors"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_name_the_place_and_the_cause(read, content, message):
    with pytest.raises(DiscdashError, match=message):
        read(content)


def test_limits_on_line_length_and_unpacked_size(read):
    with pytest.raises(DiscdashError, match="line 6: longer than 1 MB"):
        read(gzip.compress(glove() + b"x" * 3 * lines.MAX_LINE))
    with pytest.raises(DiscdashError, match="more than 200 times its size"):
        read(gzip.compress(glove() + (b" " * 1000 + b"\n") * 20_000))


@pytest.mark.parametrize("write", [glove, binary])
def test_rows_may_straddle_blocks_and_batches(read, monkeypatch, write):
    monkeypatch.setattr(streams, "HEAD", 999)
    monkeypatch.setattr(text_vectors, "_NUMBERS_PER_BATCH", 70)
    words = [f"w{number}" for number in range(200)]
    vectors = np.random.default_rng(0).normal(size=(200, 10)).astype(np.float32)
    found = read(write(words, vectors))
    assert found.words == words
    assert np.array_equal(found.vectors, vectors)


ANY_WORD = st.text(
    st.characters(exclude_categories=("Cs", "Cc"), exclude_characters=" "), min_size=1
).map(lambda word: unicodedata.normalize("NFC", word))


@given(st.lists(ANY_WORD, max_size=6, unique=True), st.integers(2, 5), st.integers(0, 99))
def test_any_words_come_back_from_any_layout(read, words, size, seed):
    words = ["first-word", *words]
    vectors = np.random.default_rng(seed).normal(size=(len(words), size)).astype(np.float32)
    with_header = b"%d %d\n" % vectors.shape + glove(words, vectors)
    for content in (glove(words, vectors), with_header, binary(words, vectors)):
        found = read(content)
        assert found.words == words
        assert np.array_equal(found.vectors, vectors)


@given(st.integers(0, 200), st.binary(max_size=4), st.integers(0, 9))
def test_damage_gives_a_message_or_a_sound_result(read, at, noise, cut):
    for content in (glove(), binary(), gzip.compress(glove(), mtime=0), b"0\ta\t1\n10\tb\t2\n"):
        place = at % len(content)
        try:
            found = read(content[:place] + noise + content[place + cut :])
        except DiscdashError as error:
            assert "input" in str(error)
        else:
            assert np.isfinite(found.lookup(found.words)).all()


@pytest.mark.parametrize(
    ("name", "shape", "first"),
    [
        ("test_glove.txt", (76, 50), "the"),
        ("word2vec_pre_kv_c", (1750, 10), "the"),
        ("euclidean_vectors.bin", (2747, 10), "the"),
        ("lee_fasttext.vec", (1762, 10), "the"),
        ("pang_lee_polarity_fasttext.vec", (1694, 100), "."),
    ],
)
def test_real_files(read, samples, name, shape, first):
    found = read(samples / "word-vectors" / name)
    assert (found.vectors.shape, found.words[0]) == (shape, first)
