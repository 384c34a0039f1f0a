"""Which connective signals which explicit relation, where the files mark both and link neither."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from discdash.corpus.formats.drafts import Draft, DraftRelation
from discdash.corpus.model import Span

# What each position of a connective costs. Chosen on GUM's training split, which has the links.
_OPENS_SECOND, _OPENS_FIRST, _BETWEEN, _IN_SECOND, _IN_FIRST, _BEFORE_BOTH = 0, 1, 2, 2, 4, 4.5
_ANOTHER_SENTENCE = 3  # a connective that opens a sentence seldom points to the next one
_SHARED = 2.5  # one connective for two relations
_NO_LINK = 9  # leaving a relation without a connective
_REACH = 4  # tokens before a unit


class _Option(NamedTuple):
    span: Span
    form: str
    cost: float


def link_connectives(drafts: Sequence[Draft]) -> int:
    """Link by position, learn from that which senses each form has, and link again with both.

    Gives the number of relations that have a connective now.
    """
    documents = [list(_options(draft)) for draft in drafts if draft.connectives]
    senses: dict[str, Counter[str]] = defaultdict(Counter)
    for pairs in documents:
        for entry, option in _assigned(pairs, {}):
            senses[option.form][_sense(entry)] += 1
    links = [link for pairs in documents for link in _assigned(pairs, senses)]
    for entry, option in links:
        entry.connective, entry.connective_tokens = option.form, range(*option.span)
        entry.is_inferred = True
    return len(links)


def _sense(entry: DraftRelation) -> str:
    return ".".join(entry.senses[0].strip().split(".")[:2])


def _options(draft: Draft) -> Iterator[tuple[DraftRelation, list[_Option]]]:
    forms, spans = draft.forms(), sorted(draft.connectives)
    inside = {at for span in spans for at in range(*span)}
    # Distances count words that are neither punctuation nor connectives: "And then" opens a unit.
    is_word = (at not in inside and any(map(str.isalnum, form)) for at, form in enumerate(forms))
    words = list(accumulate(is_word, initial=0))
    sentence_of = [index for index, each in enumerate(draft.sentences) for _ in each.forms]
    for entry in draft.entries:
        if entry.type != "explicit" or not (entry.arg1 and entry.arg2):
            continue
        first, second = sorted((set(entry.arg1), set(entry.arg2)), key=min)
        one, two, last = min(first), min(second), max(first | second)
        if last >= len(forms):
            continue
        is_across = sentence_of[one] != sentence_of[two]
        options = []
        nearby = slice(bisect_left(spans, (one - _REACH, 0)), bisect_left(spans, (last + 1, 0)))
        for start, end in spans[nearby]:
            to_one, to_two = abs(words[start] - words[one]), abs(words[start] - words[two])
            cost: float
            if start in second or (start > one and start not in first and not to_two):
                cost = _IN_SECOND + math.log(to_two) / 2 if to_two else _OPENS_SECOND
            elif start in first:
                cost = _IN_FIRST if to_one else _OPENS_FIRST
                if is_across:
                    cost += _ANOTHER_SENTENCE
            elif start > one:
                cost = _BETWEEN + math.log(to_two)
            elif not (to_one or is_across):
                cost = _BEFORE_BOTH
            else:
                continue
            options.append(_Option((start, end), " ".join(forms[start:end]).lower(), cost))
        if options:
            yield entry, options


def _assigned(
    pairs: Sequence[tuple[DraftRelation, list[_Option]]], senses: dict[str, Counter[str]]
) -> Iterator[tuple[DraftRelation, _Option]]:
    """The cheapest links in one document, each connective serving one relation if it can."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    def cost(entry: DraftRelation, option: _Option) -> float:
        seen = senses.get(option.form, Counter())
        return option.cost - math.log((seen[_sense(entry)] + 0.3) / (seen.total() + 1))

    columns: dict[object, int] = {}
    edges: dict[tuple[int, int], tuple[float, _Option | None]] = {}
    for row, (entry, options) in enumerate(pairs):
        costs = {option: cost(entry, option) for option in options}
        for option, each in costs.items():
            edges[row, columns.setdefault(option.span, len(columns))] = each, option
        # A column of the row's own: it shares its best connective, or goes without.
        best = min(costs, key=costs.__getitem__)
        shared = costs[best] + _SHARED
        fallback = (shared, best) if shared < _NO_LINK else (_NO_LINK, None)
        edges[row, columns.setdefault(row, len(columns))] = fallback
    if not edges:
        return
    weights = [1 + each for each, _ in edges.values()]  # a weight of 0 would be no edge
    graph = coo_array((weights, tuple(zip(*edges, strict=True)))).tocsr()
    for row, column in zip(*min_weight_full_bipartite_matching(graph), strict=True):
        if chosen := edges[row, column][1]:
            yield pairs[row][0], chosen
