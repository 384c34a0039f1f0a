import json
import shutil
from dataclasses import replace

import pytest
from ui_support import open_page, page_text, wait_for_jobs

from discdash.corpus import library
from discdash.corpus.catalogue import CATALOGUE, disrpt, published
from discdash.corpus.serialization import write_corpus
from discdash.errors import DiscdashError

NAME = "por.pdtb.tedm"


@pytest.fixture
def without_test(mirror, home, tmp_path, monkeypatch):
    """A mirror that lacks one of the two files of a test split."""
    folder = tmp_path / "mirror" / "disrpt" / "data" / NAME
    folder.mkdir(parents=True)
    for file in (mirror / "disrpt" / "data" / NAME).iterdir():
        if not file.name.endswith("test.rels"):
            shutil.copyfile(file, folder / file.name)
    monkeypatch.setenv("DISCDASH_MIRROR", str(tmp_path / "mirror"))


def test_the_command_describes_every_record(cli, home):
    described = json.loads(cli("corpus", "catalogue", "--json")[1])["corpora"]
    assert list(described) == list(CATALOGUE) and len(described) == 8
    assert all(all(each.values()) for each in described.values())
    assert "Terms: CC BY-NC-ND 4.0." in cli("corpus", "catalogue")[1]
    assert list(disrpt.CRPC.split_files) == ["train", "dev", "test"]


def test_a_split_that_cannot_be_had_is_left_out_only_if_asked(
    cli, without_test, mirror, monkeypatch
):
    status, _, errors = cli("corpus", "fetch", NAME)
    assert status == 1 and "test.rels: no such file" in errors and "--partial" in errors
    assert library.fetch_state(NAME) == "not fetched"
    status, _, errors = cli("corpus", "fetch", NAME, "--partial")
    assert status == 0 and "Incomplete: the files of test" in errors
    assert library.load_corpus(NAME).splits == ("dev",)

    monkeypatch.setenv("DISCDASH_MIRROR", str(mirror))
    whole = library.fetch_corpus(NAME)
    assert (whole.splits, whole.language) == (("dev", "test"), "pt")
    assert whole.digest == library.corpus_digest(str(mirror / "disrpt" / "data" / NAME))
    shutil.rmtree(library.downloads_path(NAME))
    assert library.fetch_state(NAME) == "stored"


def test_the_page_offers_the_splits_that_arrived(without_test):
    app = open_page("data", view="corpora")
    assert all(published(name).terms in page_text(app) for name in CATALOGUE)
    app.button(key=f"get-{NAME}").click().run()
    wait_for_jobs()
    app.run().button(key=f"get-part-{NAME}").click().run()
    wait_for_jobs()
    assert app.run().button(key=f"get-{NAME}").label == "Get the rest" and not app.error
    assert app.button(key=f"use-{NAME}").click().run().selectbox(key="corpus").value == NAME


def test_a_users_corpus_of_the_same_name_is_never_replaced(home):
    own = replace(sample := library.load_corpus("sample"), documents=sample.documents[:1])
    write_corpus(own, library.stored_path(NAME))
    library.downloads_path(NAME).mkdir(parents=True)
    with pytest.raises(DiscdashError, match="A corpus of yours"):
        library.fetch_corpus(NAME)
