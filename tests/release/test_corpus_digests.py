"""A run finds its corpus by its digest, so the same files must keep giving the same one."""

import pytest
from release import corpus_formats
from release.support import json_of, recorded

from discdash.corpus.library import load_corpus

DIGESTS = recorded("corpus_digests")


@pytest.mark.parametrize("name", ["sample", "sample@seeded", "excerpt@seeded"])
def test_a_stored_corpus_keeps_its_digest_also_when_it_is_split_again(released_home, name):
    assert load_corpus(name).digest == DIGESTS["named"][name]


def test_gum_fetched_afresh_keeps_its_digest(gum):
    assert gum.digest == DIGESTS["named"]["gum"]


# English is read by the stored folder's parser, whatever is shipped; xx has none.
# The disrpt and disrpt_tok digests are not the release's, which gave "Because" to no relation.
@pytest.mark.parametrize("case", DIGESTS["imported"])
def test_files_imported_afresh_keep_their_digest(released_home, tmp_path, cli, case):
    layout, *options = case.split()
    for name, content in getattr(corpus_formats, layout)().items():
        file = tmp_path / "files" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode())
    report = json_of(cli, "corpus", "add", "mine", "files", *options)
    assert report["kept"] == report["read"]
    assert load_corpus("mine").digest == DIGESTS["imported"][case]
