import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from text_support import accept, reject, spot_at

import discdash
from discdash.corpus import library
from discdash.errors import DiscdashError
from discdash.pipeline.tiers import load_analyzer
from discdash.runs.dependencies import own_corpus_name
from discdash.texts import adding
from discdash.texts.corrected import take_snapshot, with_corrections
from discdash.texts.corrections import Corrections, undecide

FIRST = "Old/text 0"


def corrected(name="essays"):
    return with_corrections(library.load_corpus(name), Corrections(name))


def connectives(document):
    return [document.words(range(*span)) for span in document.connectives]


def test_each_kind_of_correction_shows_and_the_corpus_stays(essays, cli):
    before = library.stored_path("essays").read_bytes()
    reject(essays, FIRST, "because")
    accept(essays, FIRST, "and", "Expansion.Conjunction", arg1=[8, 9])
    accept(essays, FIRST, "Nobody", "Temporal.Synchronous")
    reject(essays, FIRST, "The")
    document = corrected().by_id[FIRST]
    assert connectives(document) == ["and"]
    assert [(x.type, x.sense(2), document.words(x.roles[0])) for x in document.relations] == [
        ("norel", None, "We left because it rained 0 times."),
        ("explicit", "Expansion.Conjunction", "The roads"),
        ("implicit", "Temporal.Synchronous", "The roads and paths were wet."),
    ]
    assert {each.origin for each in document.relations} == {"corrected"}
    assert corrected().documents[1:] == essays.documents[1:]
    assert library.stored_path("essays").read_bytes() == before
    for flags, expected in (([], True), (["--uncorrected"], False)):
        old = json.loads(cli("corpus", "rates", "essays", "--json", *flags)[1])["groups"]["Old"]
        assert ("and" in old["connectives_per_1000"]) == expected
    undecide("essays", document, spot_at(essays.by_id[FIRST], "because").key)
    assert connectives(corrected().by_id[FIRST]) == ["because", "and"]


def test_agreement_counts_what_was_checked(essays, cli):
    accept(essays, "Old/text 0", "because", "Contingency.Cause")
    accept(essays, "Old/text 1", "because", "Contingency.Purpose", arg1=[1])
    reject(essays, "Old/text 2", "because")
    reject(essays, "Old/text 2", "and")
    measures = json.loads(cli("corpus", "agreement", "essays", "--json")[1])["measures"]
    assert {key: (each["agreed"], each["n"]) for key, each in measures.items()} == {
        **{"everything": (2, 4), "relation": (3, 4), "top_sense": (2, 2)},
        **{"sense": (1, 2), "arguments": (1, 2)},
    }


def test_corrections_outlast_other_models_and_runs_keep_their_corpus(essays, cli, monkeypatch):
    accept(essays, FIRST, "because", "Contingency.Cause")
    reject(essays, FIRST, "Nobody")
    run = discdash.train(discdash.ConnectiveConfig(corpus="essays", features="string"))
    assert any("learns the model's own answers" in each for each in run.warnings)

    deaf = replace(load_analyzer(encoder=False), connectives=None, explicit=None, description="x")
    monkeypatch.setattr(adding, "load_analyzer", lambda *arguments: deaf)
    assert cli("corpus", "reanalyze", "essays", "--no-encoder")[0] == 0
    assert [connectives(each) for each in corrected().documents[:2]] == [["because"], []]
    assert corrected().by_id[FIRST].relations[-1].type == "norel"
    assert library.load_corpus(own_corpus_name(run)).documents == essays.documents
    assert "0       2" in cli("corpus", "agreement", "essays")[1]


def test_a_snapshot_stays_as_it_was_taken(essays, cli):
    assert "has been checked yet" in cli("corpus", "snapshot", "essays")[2]
    accept(essays, FIRST, "because", "Temporal.Synchronous")
    assert "essays-v1" in cli("corpus", "snapshot", "essays")[1]
    first = corrected().documents
    accept(essays, "new/text 0", "but", "Comparison.Similarity")
    assert take_snapshot("essays", checked_only=True) == "essays-v2"
    assert library.load_corpus("essays-v1").documents == first
    checked = library.load_corpus("essays-v2")
    assert [len(each.relations) for each in checked.documents] == [1, 1]
    assert "already called" in cli("corpus", "snapshot", "essays", "essays-v1")[2]


def test_an_annotated_corpus_can_be_corrected(home):
    sample = library.load_corpus("sample")
    document = next(each for each in sample.documents if "because" in connectives(each))
    reject(sample, document.id, "because")
    assert len(corrected("sample").by_id[document.id].relations) == len(document.relations) - 1


def test_a_newer_or_damaged_file_is_named_and_left_alone(essays, home):
    reject(essays, FIRST, "because")
    with closing(sqlite3.connect(file := home / "corrections" / "essays.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(DiscdashError, match="Upgrade"):
        Corrections("essays")
    file.write_bytes(b"no database" * 20)
    with pytest.raises(DiscdashError, match="essays.sqlite is damaged"):
        reject(essays, FIRST, "because")
    assert file.read_bytes() == b"no database" * 20
