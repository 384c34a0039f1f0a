"""The light and the accurate analyzer, with the user's runs in place of shipped models."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from discdash.corpus.model import Document
from discdash.encoders import weights
from discdash.errors import DiscdashError
from discdash.pipeline.analyzer import Analyzer, Stage
from discdash.pipeline.connectives import OWN_RUN, ConnectiveFinder, accurate_finder
from discdash.pipeline.pairs import Calibration, RunPairs, ShippedPairs
from discdash.pipeline.result import Analysis
from discdash.pipeline.shipped import ACCURATE, LIGHT, ModelFolder, shipped_models
from discdash.progress import Progress, silent
from discdash.reading.source import Source
from discdash.runs.store import Run, open_run
from discdash.syntax.parser import Parser, load_parser
from discdash.syntax.parser_files import required_parser_file, shipped_parser_file
from discdash.tasks.connectives.model import ConnectiveModel


def parse(parser: Parser, document: Document, progress: Progress = silent) -> Document:
    sentences = []
    for done, sentence in enumerate(document.sentences):
        progress(done / len(document.sentences), "Parsing")
        sentences.append(replace(parser.parse_tokens([sentence.forms])[0], glued=sentence.glued))
    return replace(document, sentences=tuple(sentences))


def _with_lemmas(parser: Parser, first: Stage, document: Document, progress: Progress) -> Document:
    sentences = first(document, progress).sentences
    lemmatized = (replace(each, lemmas=parser.lemmas(each.forms)) for each in sentences)
    return replace(document, sentences=tuple(lemmatized))


def light_analyzer(models: ModelFolder, parser: Parser) -> Analyzer:
    choices, equal_say = models.choices(LIGHT), dict.fromkeys(models.judges, 1 / len(models.judges))
    return Analyzer(
        parser,
        "en",
        LIGHT,
        "the light tier",
        syntax=partial(parse, parser),
        connectives=ConnectiveFinder(models.judges, equal_say, sure_forms=choices["sure_forms"]),
        explicit=models.explicit,
        pairs=ShippedPairs(models.light_scorer, Calibration(**choices["pairs"])),
    )


def accurate_analyzer(models: ModelFolder, parser: Parser) -> Analyzer:
    (structure, scorer), choices = models.accurate, models.choices(ACCURATE)
    # A parser of the user's is there to be read with.
    is_shipped = parser.file == shipped_parser_file().resolve()
    return Analyzer(
        parser,
        "en",
        ACCURATE,
        f"the accurate tier, with {weights.NAME}",
        partial(_with_lemmas, parser, structure.parse) if is_shipped else partial(parse, parser),
        connectives=accurate_finder(models.judges, structure, choices["encoder_weight"]),
        explicit=structure,
        inner=partial(structure.find_inner, choices["inner_cutoff"]),
        pairs=ShippedPairs(scorer, Calibration(**choices["pairs"])),
    )


def _with_connectives(analyzer: Analyzer, run: Run) -> Analyzer:
    finder = analyzer.connectives or ConnectiveFinder({}, {})
    judges = {**finder.judges, OWN_RUN: cast(ConnectiveModel, run.model())}
    return replace(analyzer, connectives=ConnectiveFinder(judges, {OWN_RUN: 1}, finder.tagger))


REPLACEMENTS = {
    "connectives": _with_connectives,
    "explicit": lambda analyzer, run: replace(analyzer, explicit=run.model()),
    "implicit": lambda analyzer, run: replace(analyzer, pairs=RunPairs(run.model())),
}
"""How a run of each task takes the place of a shipped model."""


def load_analyzer(
    runs: Iterable[Run | str] = (),
    parser: str | Path | None = None,
    encoder: bool | None = None,
    progress: Progress = silent,
) -> Analyzer:
    """`encoder` asks for the accurate tier, which by default answers if its weights are here."""
    own = _one_per_task(runs)
    languages = {run.language for run in own} or {"en"}
    if len(languages) > 1:
        raise DiscdashError(
            f"These runs are for different languages ({' and '.join(sorted(languages))}). "
            "Choose runs that were trained on one language."
        )
    [language] = languages
    reader = load_parser(parser or required_parser_file(language))
    if language != "en":
        analyzer = Analyzer(reader, language, "own", "", partial(parse, reader))
    elif encoder or (encoder is None and weights.local_weights()):
        weights.fetch_weights(progress)
        analyzer = accurate_analyzer(shipped_models(), reader)
    else:
        analyzer = light_analyzer(shipped_models(), reader)
    for run in own:
        analyzer = REPLACEMENTS[run.task](analyzer, run)
    parts = [analyzer.description, *(f"{x.task}: {x.label} on {x.corpus_name}" for x in own)]
    return replace(analyzer, runs=own, description="; ".join(filter(None, parts)))


def _one_per_task(runs: Iterable[Run | str]) -> list[Run]:
    chosen: dict[str, Run] = {}
    for each in [runs] if isinstance(runs, str) else runs:
        run = open_run(each) if isinstance(each, str) else each
        if run.task not in REPLACEMENTS:
            raise DiscdashError(f"Analysing a text has no use for a run of the task {run.task!r}.")
        if chosen.setdefault(run.task, run).id != run.id:
            raise DiscdashError(f"Two of the runs are for the task {run.task!r}. Give only one.")
    return list(chosen.values())


def analyze(
    text: str,
    *,
    runs: Iterable[Run | str] = (),
    parser: str | Path | None = None,
    encoder: bool | None = None,
    read_as: str = "",
) -> Analysis:
    """Find a text's discourse relations, each with its arguments and its sense.

    `runs` are stored runs or their ids, at most one per task, to use in place of the shipped
    models. `parser` is the path of a UDPipe model. `encoder=True` chooses the accurate tier, and
    downloads roberta-base if need be; by default that tier answers if it needs no download.
    `read_as` is plain, markdown, html or subtitles; by default it is guessed.
    """
    if not isinstance(text, str):
        raise DiscdashError(f"Give the text as a string, not as {type(text).__name__}.")
    return load_analyzer(runs, parser, encoder).analyze(Source(text, read_as))
