"""An analysed document as users get it. Offsets count characters, the end excluded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from discdash.corpus.model import PDTB_SENSES, Document, LeftOut, Relation, Span, runs_of
from discdash.network.answers import NO_RELATION, cut_to, runner_up, summed_to
from discdash.pipeline.marking import notebook_html
from discdash.reading.accounting import notes_on
from discdash.reading.source import Source

Characters = tuple[int, int]
_SEPARATORS = frozenset(",;:.!?-–—…")


@dataclass(frozen=True)
class Connective:
    """A candidate, accepted or not. `sense` is the one that it would have as a connective."""

    start: int
    end: int
    text: str
    probability: float
    verdicts: dict[str, float]  # the same, by the name of the model that gave it
    sense: str  # empty if no sense model serves the text's language
    sense_probabilities: dict[str, float]
    words: Span = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return _as_json(self)


@dataclass(frozen=True)
class ImplicitRelation:
    """Two adjacent sentences that no connective joins. The sense may be "NoRel"."""

    arg1: Characters
    arg2: Characters
    sense: str
    probabilities: dict[str, float]
    words: Relation = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return _as_json(self)


@dataclass(frozen=True)
class FoundRelation:
    """A relation with the PDTB's Arg1 and Arg2."""

    type: str  # explicit, altlex or implicit
    connective: list[Characters]  # empty for an implicit relation
    connective_text: str  # for an implicit relation, the one that would fit
    arg1: list[Characters]
    arg2: list[Characters]
    arg1_text: str
    arg2_text: str
    sense: str  # to two levels
    fine_sense: str  # with its direction, where the PDTB 3 has one
    probability: float  # of `sense`
    confidence: float | None  # that signal, arguments and sense are all right, if calibrated
    alternative: str | None  # the other sense, where the model is unsure between two
    probabilities: dict[str, float]
    words: Relation = field(repr=False)

    @property
    def label(self) -> str:
        """A few words to mark it with. The percentage is that of the whole relation."""
        if self.alternative:
            return "unsure"
        name = short_name(self.fine_sense)
        return name if self.confidence is None else f"{name} {self.confidence:.0%}"

    def to_dict(self) -> dict[str, Any]:
        return _as_json(self)


@dataclass(frozen=True)
class Analysis:
    document: Document = field(repr=False)
    source: Source = field(repr=False)
    models: str  # which models made it, in words
    tier: str
    notice: str = field(default="", repr=False)  # why the accurate tier did not answer

    @property
    def text(self) -> str:
        return self.source.text

    @property
    def left_out(self) -> list[LeftOut]:
        """The spans of the text that were not analysed, each with its reason."""
        return list(self.document.left_out)

    @cached_property
    def notes(self) -> list[str]:
        return notes_on(self.source, self.document)

    @cached_property
    def relations(self) -> list[FoundRelation]:
        with_sense = (each for each in self.document.relations if each.senses)
        return [*map(self._found, sorted(with_sense, key=anchor_of))]

    @cached_property
    def connectives(self) -> list[Connective]:
        accepted = set(self.document.connectives)
        return [each for each in self._candidates if each.words in accepted]

    @cached_property
    def lexicalizations(self) -> list[Connective]:
        """The signals of the relations of type altlex, such as "that is why"."""
        altlex = (each for each in self.document.relations if each.type == "altlex")
        spans = {span for each in altlex for span in runs_of(each.connective_tokens)}
        return [each for each in self._candidates if each.words in spans]

    @cached_property
    def rejected(self) -> list[Connective]:
        """Candidates in another use, such as "and" between two nouns."""
        accepted = {each.words for each in self.connectives + self.lexicalizations}
        return [each for each in self._candidates if each.words not in accepted]

    @cached_property
    def implicit(self) -> list[ImplicitRelation]:
        document, found = self.document, []
        for each in document.relations:
            if not each.connective_tokens and not document.within_sentence(each):
                shares = summed_to(1, each.probabilities)
                shares.setdefault(NO_RELATION, 0.0)
                [arg1], [arg2] = document.characters(each.arg1), document.characters(each.arg2)
                found.append(ImplicitRelation(arg1, arg2, _likeliest(shares), shares, each))
        return found

    def to_dict(self) -> dict[str, Any]:
        lists = ("relations", "connectives", "rejected", "implicit")
        return {
            **{name: [each.to_dict() for each in getattr(self, name)] for name in lists},
            "models": self.models,
            "tier": self.tier,
            "left_out": [{"span": [a, b], "reason": reason} for a, b, reason in self.left_out],
            "notes": [self.notice, *self.notes] if self.notice else self.notes,
            **({"text": self.text} if self.source.extracted else {}),
        }

    def _repr_html_(self) -> str:
        return notebook_html(self)

    @cached_property
    def _candidates(self) -> list[Connective]:
        candidates = []
        for verdict in self.document.verdicts:
            [(start, end)] = self.document.characters(range(*verdict.span))
            senses = summed_to(1, verdict.senses)
            judged = verdict.probability, dict(verdict.by_model), _likeliest(senses), senses
            candidates.append(Connective(start, end, self.text[start:end], *judged, verdict.span))
        return candidates

    def _found(self, relation: Relation) -> FoundRelation:
        document, shares = self.document, dict(relation.probabilities)
        arg1, arg2 = (trimmed(document, argument) for argument in relation.roles)
        sense = cut_to(2, relation.senses[0])
        alternative = ""
        if relation.type == "implicit":
            # Inside a sentence, a low confidence speaks of the arguments and not of the sense.
            is_inner = document.within_sentence(relation)
            alternative = runner_up(shares, None if is_inner else relation.confidence)
        return FoundRelation(
            type=relation.type,
            connective=document.characters(relation.connective_tokens),
            connective_text=relation.connective,
            arg1=document.characters(arg1),
            arg2=document.characters(arg2),
            arg1_text=quoted(document, arg1),
            arg2_text=quoted(document, arg2),
            sense=sense,
            fine_sense=relation.senses[0],
            probability=shares[sense],
            confidence=relation.confidence,
            alternative=alternative or None,
            probabilities=shares,
            words=relation,
        )


def short_name(sense: str) -> str:
    """The last level of a PDTB sense that is a plain word: Reason, but Concession."""
    if sense.split(".")[0] not in PDTB_SENSES:
        return sense
    return [part for part in sense.split(".") if not part.startswith("Arg")][-1]


def anchor_of(relation: Relation) -> int:
    """The position of the connective, or of the word before which one would fit."""
    return (relation.connective_tokens or relation.roles[1])[0]


def trimmed(document: Document, argument: Sequence[int]) -> list[int]:
    """Without the punctuation that only separates each of its parts from the next words."""
    kept: list[int] = []
    for start, end in runs_of(argument):
        words = [at for at in range(start, end) if set(document.forms[at]) - _SEPARATORS]
        kept += range(words[0], words[-1] + 1) if words else ()
    return kept or list(argument)


def quoted(document: Document, argument: Sequence[int]) -> str:
    return " … ".join(document.words(range(*run)) for run in runs_of(argument))


def _likeliest(probabilities: Mapping[str, float]) -> str:
    return max(probabilities, key=probabilities.__getitem__, default="")


def _as_json(item: object) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: plain(each) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return [*map(plain, value)]
        return round(value, 6) if isinstance(value, float) else value

    return {name: plain(value) for name, value in vars(item).items() if name != "words"}
