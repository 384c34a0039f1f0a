import io
import json
import zipfile

import pytest
from hub_support import loopback_hub

from discdash.errors import DiscdashError
from discdash.representations import library
from discdash.representations.neighbours import nearest_words


def test_glove_is_fetched_once_for_all_its_sizes(home, monkeypatch, cli):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("glove.6B.50d.txt", "the 1 0\nup 0 1\n")
        archive.writestr("glove.6B.300d.txt", "the 1 0 0\nup 0 1 0\nhigh 0 1 1\n")
    with pytest.raises(DiscdashError, match="First run: discdash vectors fetch glove"):
        library.load_representation("glove")
    with loopback_hub(home / "hub", monkeypatch) as hub:
        hub.files = {"glove.6B.zip": content.getvalue()}
        status, output, errors = cli("vectors", "fetch", "glove", "--json")
        assert status == 0 and "862 MB" in errors and "Public Domain" in errors
        assert library.fetch_representation("glove") == library.describe("glove")
        assert library.fetch_representation("glove-50")["size"] == 2
    assert json.loads(output)["size"] == 3 and hub.fetched() == ["glove.6B.zip"]
    assert nearest_words(library.load_representation("glove"), "Up", 1)[0].word == "high"


def test_the_users_own_vectors_keep_their_name(home, tmp_path):
    (tmp_path / "mine").write_text("a 1 0\nb 0 1\n")
    library.add_representation("glove", tmp_path / "mine")
    with pytest.raises(DiscdashError, match="already vectors named"):
        library.fetch_representation("glove")


def test_a_phrase_has_its_own_entry_or_the_mean_of_its_words(home, tmp_path):
    (tmp_path / "mine").write_text("a 1 0\nb 0 1\nboth 1 2\nb_a -1 0\nleft -1 0.1\n")
    vectors = library.load_representation(tmp_path / "mine")
    assert [nearest_words(vectors, phrase, 1)[0].word for phrase in ("a b", "b a")] == [
        "both",
        "left",
    ]
    with pytest.raises(DiscdashError, match="'zzz' is not in"):
        nearest_words(vectors, "a zzz")


def test_the_encoders_vectors_know_who_a_doctor_is(base_weights, home):
    library.fetch_representation("roberta-200")
    vectors = library.load_representation("roberta-200")
    assert {"physician", "surgeon"} <= {each.word for each in nearest_words(vectors, "doctor")}
    assert "rosemary" not in {each.word for each in nearest_words(vectors, "rose", 50)}
    assert vectors.rows(["tumbled", "n't", ","]).min() >= 0
