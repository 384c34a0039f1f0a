"""Raw text in; its connectives and implicit relations out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
from scipy.special import expit, logit

from discdash.corpus.model import PDTB_SENSES, Relation
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.pipeline import checks, shipped
from discdash.pipeline.explicit_senses import SenseModel
from discdash.pipeline.parsing import ParsedText, parse_text
from discdash.pipeline.result import Analysis, Connective, ImplicitRelation
from discdash.pipeline.text.cleaning import clean
from discdash.progress import Progress, silent, stage
from discdash.representations.encoders import DEFAULT_ENCODER
from discdash.representations.encoders.encodings import transient
from discdash.syntax.parser import Parser, load_parser
from discdash.syntax.parser_files import required_parser_file
from discdash.tasks.connectives.candidates import resolve_overlaps
from discdash.tasks.connectives.model import ConnectiveModel
from discdash.tasks.implicit.examples import adjacent_pairs
from discdash.tasks.implicit.model import ImplicitModel

if TYPE_CHECKING:
    from discdash.runs.store import Run

OWN_RUN = "run"
_SUREST = 1e-9  # keeps log odds finite


@dataclass(frozen=True)
class Analyzer:
    """A parser and the models that read its output. Outside English, some may be absent."""

    parser: Parser
    language: str
    judges: Mapping[str, ConnectiveModel]  # each gives its verdict on a candidate
    senses: SenseModel | None = None
    implicit: ImplicitModel | None = None
    runs: Sequence["Run"] = ()
    encoder: bool = False  # whether the shipped models are the encoder's variants

    @property
    def identity(self) -> str:
        """Equal for analyzers that give the same analyses."""
        return digest_of([self.parser.digest, self.encoder, [run.id for run in self.runs]])

    @property
    def description(self) -> str:
        base = f"shipped, with {DEFAULT_ENCODER}" if self.encoder else "shipped"
        own = [f"{run.task}: {run.label} on {run.corpus_name}" for run in self.runs]
        return "; ".join([base, *own] if self.language == "en" else own)

    @property
    def deciding(self) -> list[str]:
        """The judges whose log odds, averaged, decide: the user's run alone if there is one."""
        return [OWN_RUN] if OWN_RUN in self.judges else list(self.judges)

    def analyze(self, text: str, source: str = "The text", progress: Progress = silent) -> Analysis:
        parsed = self._read(text, source, stage(progress, 0, 0.7))
        with transient():
            return self.annotate(text, parsed, stage(progress, 0.7, 1))

    def annotate(self, text: str, parsed: ParsedText, progress: Progress = silent) -> Analysis:
        """Encodings made here go to the disk cache, so a user's text goes through `analyze`."""
        connectives, rejected = self._connectives(text, parsed, progress)
        spans = tuple(each.words for each in connectives)
        parsed = replace(parsed, document=replace(parsed.document, connectives=spans))
        implicit = self._implicit(parsed, adjacent_pairs(parsed.document))
        return Analysis(text, connectives, rejected, implicit, self.description, parsed)

    def relate(self, first: str, second: str) -> Analysis:
        """The implicit relation between two arguments, each of any number of sentences."""
        for argument, source in ((first, "The first argument"), (second, "The second argument")):
            checks.require_words(clean(argument).text, source)
        text = f"{first}\n\n{second}"
        parsed = self._read(text, "This pair", silent)
        middle = sum(start < len(first) for start, _ in parsed.offsets)
        words = tuple(range(len(parsed.offsets)))
        with transient():
            pair = self._implicit(
                parsed, [Relation("implicit", (), words[:middle], words[middle:])]
            )
        return Analysis(text, [], [], pair, self.description, parsed)

    def _read(self, text: str, source: str, progress: Progress) -> ParsedText:
        checks.require_within_limit(text, source)
        checks.require_words(text, source)
        cleaned = clean(text)
        if self.language == "en":
            checks.require_english(cleaned.text, source)
        return parse_text(text, self.parser, progress)

    def _connectives(
        self, text: str, parsed: ParsedText, progress: Progress
    ) -> tuple[list[Connective], list[Connective]]:
        document = parsed.document
        found = self.judges[self.deciding[0]].candidates.find([document]) if self.judges else []
        if not found:
            return [], []
        verdicts = {}
        for at, (name, judge) in enumerate(self.judges.items()):
            share = at / len(self.judges), (at + 1) / len(self.judges)
            rows = judge.predict([document], stage(progress, *share))
            spans = zip(rows["start"].tolist(), rows["end"].tolist(), strict=True)
            verdicts[name] = dict(zip(spans, rows["probability"].tolist(), strict=True))
        votes = [[verdicts[name][each.span] for each in found] for name in self.deciding]
        scores = logit(np.clip(votes, _SUREST, 1 - _SUREST)).mean(axis=0)
        stands = resolve_overlaps(found, scores)
        senses: list[dict[str, float]] = [{}] * len(found)
        if self.senses:
            located = [(document, each.span) for each in found]
            senses = _labelled(PDTB_SENSES, self.senses.probabilities(located))
        outcomes: dict[bool, list[Connective]] = {True: [], False: []}
        for candidate, score, accepted, shares in zip(found, scores, stands, senses, strict=True):
            span = candidate.span
            start, end = parsed.characters(span)
            own = {name: by_span[span] for name, by_span in verdicts.items() if span in by_span}
            judged = float(expit(score)), own, _likeliest(shares), shares
            outcomes[bool(accepted)].append(Connective(start, end, text[start:end], *judged, span))
        return outcomes[True], outcomes[False]

    def _implicit(self, parsed: ParsedText, pairs: Sequence[Relation]) -> list[ImplicitRelation]:
        if self.implicit is None or not pairs:
            return []
        table = self.implicit.probabilities([(parsed.document, pair) for pair in pairs])
        return [
            ImplicitRelation(
                parsed.characters((pair.arg1[0], pair.arg1[-1] + 1)),
                parsed.characters((pair.arg2[0], pair.arg2[-1] + 1)),
                _likeliest(shares),
                shares,
                pair,
            )
            for pair, shares in zip(pairs, _labelled(self.implicit.labels, table), strict=True)
        ]


def _labelled(labels: Sequence[str], table: np.ndarray) -> list[dict[str, float]]:
    return [dict(zip(labels, row, strict=True)) for row in table.tolist()]


def _likeliest(probabilities: dict[str, float]) -> str:
    return max(probabilities, key=probabilities.__getitem__, default="")


def load_analyzer(
    runs: Iterable["Run | str"] = (), parser: str | Path | None = None, encoder: bool | None = None
) -> Analyzer:
    """The shipped models, with the user's runs in place of those for the same task."""
    own = _by_task(runs)
    languages = {run.language for run in own.values()} or {"en"}
    if len(languages) > 1:
        raise DiscdashError(
            f"These runs are for different languages ({' and '.join(sorted(languages))}). "
            "Choose runs that were trained on one language."
        )
    [language] = languages
    if encoder and (reason := shipped.encoder_obstacle(may_download=True)):
        raise DiscdashError(reason)
    if encoder is None:
        encoder = shipped.encoder_obstacle() is None
    judges, senses, implicit = {}, None, None
    if language == "en":
        judges = {name: shipped.connective_model(name, encoder) for name in shipped.FRAMEWORKS}
        senses, implicit = shipped.sense_model(), shipped.implicit_model(encoder)
    if "connectives" in own:
        judges[OWN_RUN] = cast(ConnectiveModel, own["connectives"].model())
    if "implicit" in own:
        implicit = cast(ImplicitModel, own["implicit"].model())
    reader = load_parser(parser or required_parser_file(language))
    return Analyzer(reader, language, judges, senses, implicit, list(own.values()), encoder)


def _by_task(runs: Iterable["Run | str"]) -> dict[str, "Run"]:
    from discdash.runs.store import open_run

    chosen: dict[str, Run] = {}
    for each in [runs] if isinstance(runs, str) else runs:
        run = open_run(each) if isinstance(each, str) else each
        if chosen.setdefault(run.task, run).id != run.id:
            raise DiscdashError(f"Two of the runs are for the task {run.task!r}. Give only one.")
    return chosen


def analyze(
    text: str,
    *,
    runs: Iterable["Run | str"] = (),
    parser: str | Path | None = None,
    encoder: bool | None = None,
) -> Analysis:
    """Find the connectives in a text, and the implicit relations between its sentences.

    `runs` are stored runs or their ids, at most one per task, to use in place of the shipped
    models. `parser` is the path of a UDPipe model. `encoder` says whether the shipped models use
    roberta-base; by default they do if it is installed and needs no download.
    """
    if not isinstance(text, str):
        raise DiscdashError(f"Give the text as a string, not as {type(text).__name__}.")
    return load_analyzer(runs, parser, encoder).analyze(text)
