"""A corpus of texts in format 2, with corrections in format 1, as 3e67c4c wrote them.

The folder also has a snapshot and an export. `texts-format-2.json` is what that release answered.
"""

import json
import zipfile
from pathlib import Path

import pytest
from corpus_files import write_files

from discdash.corpus import library
from discdash.corpus.predicted import predicted_by
from discdash.texts.adding import add_texts, current_tier
from discdash.texts.corrected import streamed

ZIP = Path(__file__).with_name("texts-format-2.zip")
ANSWERS = json.loads(ZIP.with_suffix(".json").read_text("utf-8"))


@pytest.fixture(autouse=True)
def released(home):
    zipfile.ZipFile(ZIP).extractall(home)


def relations(name, origins=("predicted", "corrected")):
    return {
        each.id: [
            [x.type, [*x.senses], x.origin, *map(each.words, (x.connective_tokens, *x.roles))]
            for x in each.relations
            if x.origin in origins
        ]
        for each in streamed(name)[1]()
    }


def agreement(cli, name):
    return json.loads(cli("corpus", "agreement", name, "--json")[1])


def test_corpora_and_corrections_open_whole(cli):
    assert library.stored_digests().items() >= ANSWERS["digests"].items()
    assert relations("essays") == relations("essays-v1") == ANSWERS["corrected"]
    measures = agreement(cli, "essays")["measures"]
    assert {key: [x["agreed"], x["n"]] for key, x in measures.items()} == ANSWERS["agreed"]
    assert agreement(cli, "essays-v1") == {"checked": 4, "measures": {}}
    corpus = library.load_corpus("essays")
    assert corpus.by_id["old/cakes"].columns == {"level": "B"}
    assert "light tier" in predicted_by(corpus) and not current_tier("essays")


def test_its_export_under_the_old_name_doubles_nothing(cli, home):
    assert cli("corpus", "add", "essays", home / "export.zip", "--replace")[0] == 0
    assert relations("essays") == ANSWERS["corrected"]
    assert agreement(cli, "essays")["checked"] == 5


def test_new_groups_leave_the_analyses_and_new_texts_renew_them_all(tmp_path):
    decided = relations("essays", ["corrected"])
    table = write_files(tmp_path, {"years.csv": "file,year\nrain,1990\n"}) / "years.csv"
    add_texts("essays", groups=str(table))
    assert library.corpus_digest("essays") == ANSWERS["digests"]["essays"]
    folder = write_files(tmp_path / "in", {"more.txt": "We stayed, although it was late."})
    _, outcome = add_texts("essays", str(folder), existing="append")
    assert current_tier("essays") == "light" and (outcome.kept, outcome.set_aside) == (5, [])
    assert relations("essays", ["corrected"]) == decided | {"more": []}
