import csv
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from discdash.corpus.library import load_corpus, stored_path
from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.neighbourhoods.states import document_states
from discdash.pipeline.tiers import load_analyzer
from discdash.reading.source import Source
from discdash.runs.config import config_from_dict
from discdash.runs.training import train


@pytest.fixture
def analyzer(base_weights):
    return load_analyzer(encoder=True)


def explicit(analysis):
    found = (each for each in analysis.relations if each.type == "explicit")
    return [(each.connective_text, each.arg1_text, each.arg2_text, each.sense) for each in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Because it rained, we left.", ("because", "we left", "it rained", "Contingency.Cause")),
        (
            "The road was closed because the river rose.",
            ("because", "The road was closed", "the river rose", "Contingency.Cause"),
        ),
        (
            "If it rains, then we will stay in.",
            ("if then", "we will stay in", "it rains", "Contingency.Condition"),
        ),
        (
            "It was raining hard. However, we went out.",
            ("however", "It was raining hard", "we went out", "Comparison.Concession"),
        ),
    ],
    ids=["fronted", "mistagged", "paired", "across"],
)
def test_a_plain_relation_is_found_whole(analyzer, text, expected):
    assert explicit(analyzer.analyze(Source(text))) == [expected]


def test_a_connective_with_no_text_before_it_has_no_relation(analyzer):
    analysis = analyzer.analyze(Source("However, we went out."))
    assert [each.text for each in analysis.connectives] == ["However"]
    assert not analysis.relations


def test_a_purpose_is_found_inside_a_sentence(analyzer):
    [found] = analyzer.analyze(Source("She went to the market to buy fish.")).relations
    assert (found.arg2_text, found.sense) == ("to buy fish", "Contingency.Purpose")


def test_a_text_of_several_windows_and_a_very_long_sentence_loses_nothing(analyzer):
    part = "The old ferry stayed in port because the wind was far too strong.\n\n"
    analysis = analyzer.analyze(Source(part * 18 + "zxqvjk " * 140 + "\n\n" + part))
    expected = ("because", "The old ferry stayed in port", "the wind was far too strong")
    assert [each[:3] for each in explicit(analysis) if each[0] == "because"] == [expected] * 19


def test_it_is_the_default_and_needs_no_torch(base_weights):
    script = (
        "import sys, discdash; tier = discdash.analyze('We left because it rained.').tier;"
        "print(tier, *{'torch', 'transformers'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "accurate\n"


def summary(analysis):
    found = analysis.relations
    return [(x.type, x.connective_text, x.arg1_text, x.arg2_text, x.fine_sense) for x in found]


PIPE = "The pipe burst", "the school is closed", "Contingency.Cause.Result"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The pipe burst. For this reason, the school is closed.",
            ("altlex", "for this reason", *PIPE),
        ),
        ("The pipe burst. That is why the school is closed.", ("altlex", "that is why", *PIPE)),
        (
            "It rained all day. Despite this, the match went ahead.",
            ("altlex", "despite this", "It rained all day", "the match went ahead")
            + ("Comparison.Concession.Arg2-as-denier",),
        ),
        (
            "We argued.\n\nOn the one hand, cars are fast. On the other hand, they pollute.",
            ("explicit", "on the one hand on the other hand", "cars are fast", "they pollute")
            + ("Comparison.Contrast",),
        ),
        (
            "He left two days after she arrived.",
            (
                "explicit",
                "two days after",
                "He left",
                "she arrived",
                "Temporal.Asynchronous.Succession",
            ),
        ),
        (
            "Had I known, I would have stayed.",
            (
                "altlex",
                "had",
                "I would have stayed",
                "Had I known",
                "Contingency.Condition.Arg2-as-cond",
            ),
        ),
    ],
    ids=["adverbial", "opener", "concession", "paired", "modified", "inverted"],
)
def test_a_signal_gives_one_whole_relation_with_its_direction(analyzer, text, expected):
    assert summary(analyzer.analyze(Source(text))) == [expected]


def test_most_clear_signals_get_their_sense_and_other_uses_of_their_words_get_none(analyzer):
    """The sentences are model-written and model-labelled, and are never trained on."""
    with Path(__file__).with_name("signals.tsv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    right = 0
    for row in rows:
        relations = analyzer.analyze(Source(row["text"])).relations
        found = [(x.connective_text, x.fine_sense) for x in relations if x.connective]
        right += found == ([(row["signal"].lower(), row["sense"])] if row["signal"] else [])
    assert right >= 0.85 * len(rows)


def test_a_user_s_signal_counts_where_the_network_takes_it_for_one(base_weights, home):
    before = load_analyzer(encoder=True).identity
    home.mkdir(exist_ok=True)
    (home / "signals.tsv").write_text(
        "type\tform\tsenses\tphrases\naltlex\tadverbial\tresult\tin the wake of this\n"
    )
    analyzer = load_analyzer(encoder=True)
    [found] = summary(analyzer.analyze(Source("The dam broke. In the wake of this, we moved.")))
    assert found[:2] == ("altlex", "in the wake of this") and found[-1].endswith("Result")
    assert not analyzer.analyze(Source("Gulls swam in the wake of this ship.")).relations
    assert analyzer.identity != before


def test_a_signal_is_explained_by_the_words_that_the_network_reads(analyzer):
    analysis = analyzer.analyze(Source("She has been sad since her dog died."))
    reasons = dict(
        analyzer.models["connectives"].explain(analysis.document, analysis.connectives[0].words)
    )
    assert set(reasons) == {"She", "has", "been", "sad", "her", "dog", "died"}
    assert reasons["died"] > 0


def test_uses_of_one_sense_lie_nearer_than_those_of_another(analyzer):
    text = "We left since it rained. I stayed since it was late. It has been shut since May."
    document = analyzer.analyze(Source(text)).document
    states = document_states(document)
    assert len(states) == len(document.forms) + len(document.sentences)
    uses = states[[at for at, form in enumerate(document.forms) if form == "since"]]
    cause, other_cause, time = (each / np.linalg.norm(each) for each in uses)
    assert cause @ other_cause > max(cause @ time, other_cause @ time)


def test_the_shipped_preset_gives_the_demo_s_answers(analyzer, home):
    [document] = load_corpus("sample").split("test")[:1]
    write_corpus(make_corpus("one", [document]), stored_path("one-text"))
    run = train(config_from_dict("connectives", {"corpus": "one-text", "preset": "shipped"}))
    table = run.predictions().query("predicted")
    found = analyzer.annotate(replace(document, connectives=(), relations=()))
    assert tuple(zip(table["start"], table["end"], strict=True)) == found.connectives != ()
