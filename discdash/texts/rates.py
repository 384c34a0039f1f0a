"""Relations per 1,000 words, for each text and each group of texts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from discdash.corpus.groups import GROUP, NO_GROUP, WHOLE, groups_of
from discdash.corpus.library import corpus_file, stored_report
from discdash.corpus.model import Corpus, Document, ordered_labels
from discdash.corpus.search import Hit, connective_of, hits_in
from discdash.corpus.senses import TYPES
from discdash.errors import require_choice
from discdash.evaluation.bootstrap import FEWEST_DOCUMENTS
from discdash.evaluation.rates import Rates, difference, interval, rates_of

PER = 1000
_MOST_NAMED = 5


class Kind(NamedTuple):
    """All that the measures need to know of a relation."""

    type: str
    sense: str
    connective: str


def kind_of(hit: Hit) -> Kind:
    kind, senses = (hit.relation.type, hit.relation.senses) if hit.relation else ("", ())
    return Kind(kind, "".join(senses[:1]), connective_of(hit) if hit.is_explicit else "")


@dataclass(frozen=True)
class Measure:
    """What a table has a row for. `level` and `type` concern only senses."""

    name: str = "type"
    level: int = 1
    type: str = ""

    def row_of(self, kind: Kind) -> str:
        """Empty for a relation that is not counted."""
        if self.name != "sense":
            return getattr(kind, self.name)
        return ".".join(kind.sense.split(".")[: self.level]) * (self.type in ("", kind.type))


@dataclass(frozen=True)
class Tally:
    """One text's counts."""

    id: str
    groups: Mapping[str, str]  # by column
    words: int
    counts: Counter[Kind]

    def group(self, by: str) -> str:
        return self.groups.get(by) or (WHOLE if by == WHOLE else NO_GROUP)


def tally(document: Document) -> Tally:
    """A word is a token with a letter or a digit in it."""
    words = sum(form.isalnum() or any(map(str.isalnum, form)) for form in document.forms)
    return Tally(document.id, groups_of(document), words, Counter(map(kind_of, hits_in(document))))


def groupings(tallies: Sequence[Tally]) -> list[str]:
    """The ways to group these texts. The first is the one that their owner most likely meant."""
    names = list(dict.fromkeys(name for each in tallies for name in each.groups))

    def rank(name: str) -> tuple[bool, bool]:
        """A column of titles, with a value for each text, makes poor groups."""
        return name != GROUP, len({each.groups.get(name) for each in tallies}) == len(tallies)

    own = sorted((name for name in names if name not in ("split", WHOLE)), key=rank)
    return [*own, WHOLE, *(name for name in names if name == "split")]


def examples(documents: Iterable[Document], measure: Measure, row: str) -> Iterator[Hit]:
    """The relations behind one count."""
    return (x for each in documents for x in hits_in(each) if measure.row_of(kind_of(x)) == row)


class RateTable:
    """The counts of one measure, with a row for each text and a column for each of its values."""

    def __init__(self, tallies: Sequence[Tally], by: str, measure: Measure) -> None:
        require_choice("column to group by", by, groupings(tallies))
        self.tallies, self.by = [each for each in tallies if each.words], by
        counted: list[Counter[str]] = [Counter() for _ in self.tallies]
        totals: Counter[str] = Counter()
        for own, each in zip(counted, self.tallies, strict=True):
            for kind, count in each.counts.items():
                if row := measure.row_of(kind):
                    own[row] += count
            totals.update(own)
        self.rows = _in_order(totals, measure)
        cells = [[own[row] for row in self.rows] for own in counted]
        self.counts = np.array(cells, dtype=int).reshape(len(cells), len(self.rows))
        self.words = np.array([each.words for each in self.tallies])
        self.membership = np.array([each.group(by) for each in self.tallies], dtype=object)
        self.groups: list[str] = sorted(set(self.membership), key=_natural)

    def _members(self, group: str) -> np.ndarray:
        require_choice("group", group, self.groups)
        return self.membership == group

    def _rates(self, members: np.ndarray) -> Rates:
        return rates_of(self.counts[members], self.words[members] / PER)

    def size(self, group: str) -> tuple[int, int]:
        """A group's texts and words."""
        members = self._members(group)
        return int(members.sum()), int(self.words[members].sum())

    def by_group(self) -> pd.DataFrame:
        """`low` and `high` bound a 95% interval, and are missing with too few texts."""
        parts = []
        for group in self.groups:
            rates, (texts, words) = self._rates(self._members(group)), self.size(group)
            low, high = interval(rates)
            columns = {"group": group, "row": self.rows, "per_1000": rates.value}
            columns |= {"low": low, "high": high, "count": rates.total}
            parts.append(pd.DataFrame(columns | {"texts": texts, "words": words}))
        return pd.concat(parts, ignore_index=True)

    @property
    def per_text(self) -> np.ndarray:
        return PER * self.counts / self.words[:, None]

    def too_few(self, groups: Sequence[str] | None = None) -> str:
        """Which of the groups have no interval, in words."""
        small = [x for x in groups or self.groups if self.size(x)[0] < FEWEST_DOCUMENTS]
        named = [f"{group} has {self.size(group)[0]}" for group in small[:_MOST_NAMED]]
        more = f", and {len(small) - _MOST_NAMED:,} more groups have too few" * (
            len(small) > _MOST_NAMED
        )
        return bool(small) * (
            f"Too few texts for an interval: {', '.join(named)}{more}. A group needs "
            f"{FEWEST_DOCUMENTS}; with fewer, a difference may be one text's doing."
        )

    def by_text(self) -> pd.DataFrame:
        about = {
            "text": [x.id for x in self.tallies],
            "group": self.membership,
            "words": self.words,
        }
        # A connective may be spelled like one of the first columns.
        names = [f"“{row}”" if row in about else row for row in self.rows]
        rates = pd.DataFrame(self.per_text, columns=names)
        return pd.concat([pd.DataFrame(about), rates], axis=1)

    def compare(self, first: str, second: str | None = None) -> pd.DataFrame:
        """The first group's rates less the second's, or less those of all the other texts.

        The intervals hold for all rows at once. `evidence` is the difference in standard errors.
        """
        own = self._members(first)
        one, two = map(self._rates, (own, ~own if second is None else self._members(second)))
        seen = one.total + two.total > 0
        gap = difference(one, two, comparisons=int(seen.sum()))
        columns = {"row": self.rows, "first": one.value, "second": two.value, **gap._asdict()}
        return pd.DataFrame(columns)[seen].reset_index(drop=True)

    def distinctive(self, group: str, most: int = 10) -> pd.DataFrame:
        """The rows that a group has more or less of than the other texts, clearest first."""
        table = self.compare(group)
        return table.sort_values("evidence", key=abs, ascending=False, kind="stable").head(most)


def interval_text(low: float, high: float) -> str:
    """Of a difference, with a star if it excludes zero."""
    if np.isnan(low):
        return "too few texts"
    return f"{low:+.2f} to {high:+.2f}" + " *" * bool(low > 0 or high < 0)


def text_caveat(corpus: Corpus) -> str:
    report = stored_report(corpus_file(corpus.name)[1])
    return bool(report and (report.tables or report.format == "DiscoGeM")) * (
        "This corpus holds the arguments of its relations and no running text, so its rates say "
        "little about the texts that they came from."
    )


def _in_order(totals: Counter[str], measure: Measure) -> list[str]:
    if measure.name == "type":
        others = (kind for kind in (*TYPES, "unknown") if kind in totals)
        return list(dict.fromkeys(["explicit", "implicit", *others]))
    if measure.name == "sense":
        return ordered_labels(totals)
    return sorted(totals, key=lambda row: (-totals[row], row))


def _natural(group: str) -> tuple[bool, float, str]:
    """Grade 9 comes before grade 10, and texts of no group last."""
    return group == NO_GROUP, float(group) if group.isdecimal() else np.inf, group.casefold()
