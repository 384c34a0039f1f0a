"""Every score that is stored with a tier."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from discdash.corpus.model import PDTB_SENSES, Corpus, Document
from discdash.evaluation.bootstrap import estimate, f1, percent
from discdash.files.paths import data_dir
from discdash.network.answers import NO_RELATION, implicit_answer, runner_up, summed_to
from discdash.network.excerpts import excerpt, tokenized
from discdash.network.matching import as_running_text, match_counts, matches
from discdash.network.readings import LINKS
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.scoring import analysed, f1_scores, score_analyses
from discdash.progress import Progress, silent, stage
from discdash.syntax.scoring import word_scores
from discdash.syntax.sentence import Sentence
from discdash.tasks.model import PairClassifier
from discdash.texts.rates.measures import relation_counts

SPLITS = ("test", "test2")
_FEWEST_COUNTED = 20  # gold relations, for a count to be set against the model's


class PairAnswer(NamedTuple):
    """A model's answer on a corpus's two arguments."""

    document: str
    within: bool  # one sentence
    gold: str  # the class of senses; empty if the pair has none
    predicted: str  # the class, were there a relation
    called_unrelated: bool
    unsure: bool


def obvious_pairs(split: str) -> list[Document]:
    """Model-written and model-labelled, and never trained on."""
    with (data_dir() / "models" / "obvious-pairs.tsv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    documents = []
    for row in rows:
        if row["split"] == split:
            sentences = [tokenized(row[role], role) for role in ("arg1", "arg2")]
            documents.append(replace(excerpt(sentences, "implicit", row["sense"]), id=row["arg1"]))
    return documents


def tier_scores(
    analyzer: Analyzer, corpora: Mapping[str, Corpus], progress: Progress
) -> dict[str, Any]:
    """By split: from raw text, on gold words and connectives, and on gold arguments."""
    gum, scores = corpora["gum"], {}
    for at, split in enumerate(SPLITS):
        step = stage(progress, at / 3, (at + 1) / 3, f"Scoring {split}: ")
        analyses = list(analysed(analyzer, gum.split(split), step))
        scores[split] = {
            "raw_text": score_analyses(analyses),
            "confidence": _confidence_scores(analyses),
            **_on_gold_words(analyzer, gum.split(split)),
        }
    others = {"discogem": corpora["discogem"].split("test"), "obvious": obvious_pairs("test")}
    for name, documents in others.items():
        scores["test"]["pairs"][name] = pair_scores(analyzer, documents)
    step = stage(progress, 2 / 3, 1, "Counting on dev: ")
    found = relation_counts([each for _, each in analysed(analyzer, gum.split("dev"), step)])
    scores["counts"] = {
        key: {"gold": count, "predicted": found[key]}
        for key, count in sorted(relation_counts(gum.split("dev")).items())
        if count >= _FEWEST_COUNTED
    }
    return scores


def pair_scores(analyzer: Analyzer, documents: Sequence[Document]) -> dict[str, Any]:
    """For documents that are lists of pairs."""
    answers: list[PairAnswer] = []
    for document in documents:
        if not all(sentence.heads for sentence in document.sentences):
            document = analyzer.stages["syntax"](document, silent)
        answers += _pair_answers(analyzer, document)
    return _pair_summary(answers)


def _confidence_scores(analyses: Sequence[tuple[Document, Document]]) -> dict[str, float]:
    """How well the confidence of explicit relations tells those that are wholly right."""
    confidences, are_right = [], []
    for gold, found in analyses:
        for match in matches(gold, found):
            if match.found and match.type == "explicit":
                confidences.append(match.found.confidence or 0.0)
                are_right.append(match.is_right(2))
    figures = {
        "area_under_roc": roc_auc_score(are_right, confidences),
        "mean": np.mean(confidences),
        "share_right": np.mean(are_right),
    }
    return {name: round(float(value), 3) for name, value in figures.items()}


def _on_gold_words(analyzer: Analyzer, documents: Sequence[Document]) -> dict[str, Any]:
    """On the corpus's own words and sentences, with the tier's syntax."""
    counts = []
    answers: list[PairAnswer] = []
    sentences: list[Sentence] = []
    for gold in map(as_running_text, documents):
        parsed = analyzer.stages["syntax"](gold, silent)
        sentences += parsed.sentences
        found = analyzer.stages["explicit"](replace(parsed, relations=()), silent)
        counts.append(match_counts(gold, found))
        answers += _pair_answers(analyzer, parsed)
    syntax = word_scores([each for document in documents for each in document.sentences], sentences)
    return {
        "syntax": {name: round(value, 2) for name, value in syntax.items()},
        "given_connectives": {
            measure: f1_scores(np.array([each[measure] for each in counts]))
            for measure in ("explicit_arguments", "explicit")
        },
        "pairs": {"gum": _pair_summary(answers)},
    }


def _pair_answers(analyzer: Analyzer, document: Document) -> Iterator[PairAnswer]:
    pairs = [relation for relation in document.relations if relation.type in LINKS]
    classifier = cast(PairClassifier, analyzer.models["implicit"])
    for pair, shares in zip(
        pairs, classifier.pair_probabilities(document, pairs, False), strict=True
    ):
        answer, classes = implicit_answer(pair, shares), summed_to(1, shares)
        classes.pop(NO_RELATION, None)
        yield PairAnswer(
            document.id,
            document.within_sentence(pair),
            pair.sense() or "",
            max(classes, key=classes.__getitem__),
            not answer.senses,
            bool(runner_up(answer.probabilities)),
        )


def _pair_summary(answers: Sequence[PairAnswer]) -> dict[str, Any]:
    """Four-way scores where there is a relation, and how often "no relation" is the answer."""
    table = pd.DataFrame(answers)
    related, unrelated = table[table["gold"] != ""], table[(table["gold"] == "") & ~table["within"]]
    is_right = related["gold"] == related["predicted"]
    outcomes = {
        "right_answer": is_right & ~related["called_unrelated"],
        "unsure": related["unsure"],
        "accuracy_when_sure": is_right[~related["unsure"]],
        "related_called_unrelated": related.loc[~related["within"], "called_unrelated"],
        "unrelated_called_unrelated": unrelated["called_unrelated"],
    }
    return {
        "n": len(related),
        **_four_way(related),
        "majority": _four_way(related.assign(predicted=related["gold"].mode()[0])),
        **{name: round(100 * float(x.mean()), 2) for name, x in outcomes.items() if len(x)},
    }


def _four_way(table: pd.DataFrame) -> dict[str, Any]:
    def statistic(totals: np.ndarray) -> np.ndarray:
        hits, wanted, given = np.hsplit(totals, 3)
        accuracy = percent(hits.sum(axis=1), wanted.sum(axis=1))
        return np.column_stack([accuracy, f1(hits, wanted, given).mean(axis=1)])

    classes = np.array(PDTB_SENSES, object)
    gold, found = (
        table[name].to_numpy(object)[:, None] == classes for name in ("gold", "predicted")
    )
    scores = estimate(table["document"], np.hstack([gold & found, gold, found]), statistic)
    return {
        name: {part: round(float(values[at]), 2) for part, values in scores.items()}
        for at, name in enumerate(("accuracy", "macro_f1"))
    }
