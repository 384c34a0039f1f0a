"""A tier is a list of runs. The user's runs take over the layers that they give."""

import logging
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from huggingface_hub import constants

from discdash.corpus.model import Document
from discdash.encoders import weights
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of, file_digest
from discdash.network.confidence import KINDS_BY_LAYER, Curves
from discdash.network.lexicon import own_lexicon_file
from discdash.pipeline.analyzer import LAYERS, Analyzer
from discdash.pipeline.result import Analysis
from discdash.pipeline.shipped import ACCURATE, LIGHT, Tier, shipped_tier
from discdash.progress import Progress, silent
from discdash.reading.source import Source
from discdash.runs.models import MANIFEST
from discdash.runs.store import Run, open_run
from discdash.syntax.parser import Parser, load_parser
from discdash.syntax.parser_files import required_parser_file, shipped_parser_file
from discdash.tasks.model import Layered, Model, Stage

NO_TIER = "own"  # the user's runs give every layer that there is
_SECONDS_BETWEEN_TRIES = 300  # or a program with no network would wait on it for every text

_log = logging.getLogger("discdash")
_failed_fetches: dict[str, tuple[float, str]] = {}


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
    models. `parser` is the path of a UDPipe model. The accurate tier answers, and downloads
    roberta-base at first need; if it cannot, the light tier answers and a warning says why.
    `encoder=True` makes that an error, and `encoder=False` chooses the light tier. `read_as` is
    the text's format, such as "plain" or "markdown", in place of a guess.
    """
    if not isinstance(text, str):
        raise DiscdashError(f"Give the text as a string, not as {type(text).__name__}.")
    return load_analyzer(runs, parser, encoder).analyze(Source(text, read_as))


def load_analyzer(
    runs: Iterable[Run | str] = (),
    parser: str | Path | None = None,
    encoder: bool | None = None,
    progress: Progress = silent,
) -> Analyzer:
    """With `encoder=None`, the light tier answers if the accurate one's weights cannot be had."""
    own = _one_per_task(runs)
    languages = {run.language for run in own} or {"en"}
    if len(languages) > 1:
        raise DiscdashError(
            f"These runs are for different languages ({' and '.join(sorted(languages))}). "
            "Choose runs that were trained on one language."
        )
    [language] = languages
    reader = load_parser(parser or required_parser_file(language))
    given = {layer for run in own for layer in _stages_of(run)}
    if language != "en" or given == set(LAYERS):
        return analyzer_of(reader, None, own)
    notice = ""
    if encoder:
        try:
            _fetch_weights(progress)
        except DiscdashError as error:
            raise DiscdashError(f"{error} The light tier (--no-encoder) needs none.") from error
    elif encoder is None:
        notice = _why_no_weights(progress)
    tier = shipped_tier(LIGHT if encoder is False or notice else ACCURATE)
    return replace(analyzer_of(reader, tier, own), notice=notice)


def analyzer_of(parser: Parser, tier: Tier | None, own: Sequence[Run] = ()) -> Analyzer:
    shipped = tier.runs if tier else []
    stages: dict[str, Stage] = {}
    models: dict[str, Model] = {}
    confidence: Curves = dict(tier.confidence) if tier else {}
    for run in [*shipped, *own]:
        model, given = run.model(), _stages_of(run)
        if "connectives" in given:
            name = tier.name if tier and run in shipped else "run"
            given["connectives"] = partial(_signed, name, given["connectives"])
        stages |= given
        models |= dict.fromkeys(given, model)
        if run in own:  # the curves were fitted to other models' probabilities
            stale = {kind for layer in given for kind in KINDS_BY_LAYER.get(layer, ())}
            confidence = {kind: curve for kind, curve in confidence.items() if kind not in stale}
        if isinstance(model, Layered):
            confidence |= model.confidence
    # A parser of the user's is there to be read with.
    if "syntax" in stages and parser.file == shipped_parser_file().resolve():
        stages["syntax"] = partial(_with_lemmas, parser, stages["syntax"])
    else:
        stages["syntax"] = partial(_parsed, parser)
    parts = [tier.title] if tier else []
    parts += [f"{run.task}: {run.label} on {run.corpus_name}" for run in own]
    files = [run.folder / MANIFEST for run in shipped] + [own_lexicon_file()]
    digests = [file_digest(file) for file in files if file.is_file()]
    return Analyzer(
        parser,
        own[0].language if own else "en",
        tier.name if tier else NO_TIER,
        "; ".join(parts),
        digest_of([parser.digest, digests, [run.id for run in own]]),
        stages,
        models,
        confidence,
        own,
    )


def _stages_of(run: Run) -> dict[str, Stage]:
    model = run.model()
    if isinstance(model, Layered):
        return dict(model.stages())
    if run.task not in LAYERS:
        raise DiscdashError(f"Analysing a text has no use for a run of the task {run.task!r}.")
    return {run.task: lambda document, progress: model.annotate(document)}


def _one_per_task(runs: Iterable[Run | str]) -> list[Run]:
    """A whole parser comes first, so that a run of one task takes that layer over from it."""
    chosen: dict[str, Run] = {}
    for each in [runs] if isinstance(runs, str) else runs:
        run = open_run(each) if isinstance(each, str) else each
        if chosen.setdefault(run.task, run).id != run.id:
            raise DiscdashError(f"Two of the runs are for the task {run.task!r}. Give only one.")
    return sorted(chosen.values(), key=lambda run: run.task in LAYERS)


def _fetch_weights(progress: Progress) -> None:
    if weights.local_weights() is None and not constants.is_offline_mode():
        _log.warning(
            "Fetching %s for the accurate tier: %s MB, once.", weights.NAME, weights.MEGABYTES
        )
    weights.fetch_weights(progress)


def _why_no_weights(progress: Progress) -> str:
    """Empty if they are here, or have now been fetched."""
    failed_at, notice = _failed_fetches.get(weights.NAME, (0.0, ""))
    try:
        is_recent = time.monotonic() - failed_at < _SECONDS_BETWEEN_TRIES
        if notice and is_recent and weights.local_weights() is None:
            return notice
        _fetch_weights(progress)
    except DiscdashError as error:
        notice = f"The light tier answers, which is far less accurate. {error}"
        _failed_fetches[weights.NAME] = time.monotonic(), notice
        _log.warning("%s", notice)
        return notice
    return ""


def _parsed(parser: Parser, document: Document, progress: Progress) -> Document:
    sentences = []
    for done, sentence in enumerate(document.sentences):
        progress(done / len(document.sentences), "Parsing")
        sentences.append(replace(parser.parse_tokens([sentence.forms])[0], glued=sentence.glued))
    return replace(document, sentences=tuple(sentences))


def _with_lemmas(parser: Parser, parse: Stage, document: Document, progress: Progress) -> Document:
    sentences = parse(document, progress).sentences
    lemmatized = (replace(each, lemmas=parser.lemmas(each.forms)) for each in sentences)
    return replace(document, sentences=tuple(lemmatized))


def _signed(name: str, find: Stage, document: Document, progress: Progress) -> Document:
    """Each verdict says which model gave it."""
    document = find(document, progress)
    verdicts = (replace(each, by_model={name: each.probability}) for each in document.verdicts)
    return replace(document, verdicts=tuple(verdicts))
