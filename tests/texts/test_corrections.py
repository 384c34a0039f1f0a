import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from corpus_files import write_files
from text_support import accept, reject, spot_at

import discdash
from discdash.corpus import library
from discdash.errors import DiscdashError
from discdash.runs.dependencies import own_corpus_name
from discdash.texts.adding import add_texts
from discdash.texts.corrected import take_snapshot, with_corrections
from discdash.texts.corrections import Corrections, decide, undecide, undo
from discdash.texts.spots import as_decided, is_fully_checked, missed_relation, spots_of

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
        **{"sense": (1, 2), "direction": (1, 1), "arguments": (1, 2)},
    }


def test_corrections_outlast_other_models_and_runs_keep_their_corpus(essays, cli, tiers):
    accept(essays, FIRST, "because", "Contingency.Cause")
    reject(essays, FIRST, "Nobody")
    run = discdash.train(discdash.ConnectiveConfig(corpus="essays", features="string"))
    assert any("learns the model's own answers" in each for each in run.warnings)

    assert cli("corpus", "reanalyze", "essays", "--encoder")[0] == 0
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


def test_two_snapshots_at_once_are_both_stored(essays):
    reject(essays, FIRST, "because")
    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(take_snapshot, ["essays"] * 2)) == ["essays-v1", "essays-v2"]


def test_a_connective_that_other_models_find_does_not_join_a_corrected_pair(home, tmp_path, tiers):
    folder = write_files(tmp_path / "in", {"a.txt": "It rained all day. However, we went out."})
    add_texts("x", str(folder))
    accept(library.load_corpus("x"), "a", "However", "Comparison.Contrast")
    add_texts("x", encoder=False)
    assert [each.type for each in corrected("x").documents[0].relations] == ["implicit"]
    accept(library.load_corpus("x"), "a", "However", "Comparison.Concession")
    assert [each.type for each in corrected("x").documents[0].relations] == ["explicit"]


def test_undo_takes_back_only_its_own_step(essays):
    document = essays.by_id[FIRST]
    key = spot_at(document, "because").key
    for order in (("tab 1", "other"), ("other", "tab 2")):
        for action in order:
            if action == "other":
                accept(essays, FIRST, "because", "Temporal.Synchronous")
            else:
                decide("essays", document, key, None, mine := action)
        undo("essays", mine)
        assert Corrections("essays").of(document)[key].found.senses == ("Temporal.Synchronous",)


def test_a_missed_signal_is_added_and_settles_its_pair(essays):
    document = essays.by_id[FIRST]
    key, relation = missed_relation(document, 2, "nobody", "altlex", "Contingency.Cause.Result")
    decide("essays", document, key, relation)
    pair = spot_at(document, "Nobody")
    for spot in spots_of(document):
        if spot != pair:
            assert not is_fully_checked(document, Corrections("essays").of(document))
            decide("essays", document, spot.key, None)
    assert is_fully_checked(document, Corrections("essays").of(document))
    assert [x.type for x in corrected().by_id[FIRST].relations] == ["norel", "altlex"]
    again = as_decided(document, pair, "Contingency.Cause", [0], [1], earlier=relation)
    assert (again.type, again.senses) == ("altlex", ("Contingency.Cause.Result",))
    with pytest.raises(DiscdashError, match="does not have the words"):
        missed_relation(document, 2, "body", "explicit", "Temporal")


def test_an_annotated_corpus_can_be_corrected(home):
    sample = library.load_corpus("sample")
    document = next(each for each in sample.documents if "because" in connectives(each))
    reject(sample, document.id, "because")
    assert len(corrected("sample").by_id[document.id].relations) == len(document.relations) - 1


def test_a_newer_or_damaged_file_is_named_and_left_alone(essays, home):
    reject(essays, FIRST, "because")
    with closing(sqlite3.connect(file := home / "corrections" / "essays.sqlite")) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(DiscdashError, match="Upgrade"):
        Corrections("essays")
    file.write_bytes(b"no database" * 20)
    with pytest.raises(DiscdashError, match="essays.sqlite is damaged"):
        reject(essays, FIRST, "because")
    assert file.read_bytes() == b"no database" * 20
