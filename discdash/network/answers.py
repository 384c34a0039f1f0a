"""From any model's probabilities to the answer that a relation carries."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from discdash.corpus.model import PDTB_SENSES, Document, Relation, ordered_labels
from discdash.corpus.senses import likeliest_sense
from discdash.network.readings import READINGS, readings_of, with_direction

NO_RELATION = "NoRel"
UNSURE_MARGIN = 0.1  # a class of senses that leads by less is given with the runner-up
UNSURE_BELOW = 1 / 3  # and so is a sense that is less likely than this
UNSURE_CONFIDENCE = 0.2  # or a relation with a lower confidence


def cut_to(level: int, sense: str) -> str:
    """A PDTB sense down to a level. A corpus's own label stays whole, even if it has dots."""
    parts = sense.split(".")
    return ".".join(parts[:level]) if parts[0] in PDTB_SENSES else sense


def summed_to(level: int, probabilities: Mapping[str, float]) -> dict[str, float]:
    totals: dict[str, float] = {}
    for sense, share in probabilities.items():
        totals[cut_to(level, sense)] = totals.get(cut_to(level, sense), 0.0) + share
    return {sense: totals[sense] for sense in ordered_labels(totals)}


def signalled_answer(
    relation: Relation, probabilities: Mapping[str, float], arguments: float | None = None
) -> Relation:
    """`arguments` is their probability, from which `confidence.py` later makes the whole's."""
    return replace(
        relation,
        senses=(likeliest_sense(probabilities),),
        probabilities=summed_to(2, probabilities),
        origin="predicted",
        confidence=arguments,
    )


def implicit_answer(
    pair: Relation, probabilities: Mapping[str, float], unrelated_type: str = "norel"
) -> Relation:
    """The pair has no sense if "no relation" is likelier than every class of senses."""
    pair = replace(pair, probabilities=summed_to(2, probabilities), origin="predicted")
    sense = likeliest_sense(probabilities)
    if sense == NO_RELATION:
        return replace(pair, type=unrelated_type, senses=(), confidence=None)
    readings = readings_of(sense)
    connective = READINGS[readings[0]].connective if len(readings) == 1 else ""
    return replace(pair, type="implicit", senses=(with_direction(sense),), connective=connective)


def runner_up(probabilities: Mapping[str, float], confidence: float | None = None) -> str:
    """The second sense, where the first is not clearly the answer."""
    senses = {sense: share for sense, share in probabilities.items() if sense != NO_RELATION}
    classes = summed_to(1, senses)
    ranked = sorted(classes, key=classes.__getitem__, reverse=True)
    if len(ranked) > 1 and classes[ranked[0]] - classes[ranked[1]] < UNSURE_MARGIN:
        return likeliest_sense(senses, ranked[1])
    best = likeliest_sense(senses)
    is_doubtful = confidence is not None and confidence < UNSURE_CONFIDENCE
    if (senses.pop(best) < UNSURE_BELOW or is_doubtful) and senses:
        return max(senses, key=senses.__getitem__)
    return ""


def with_candidate_senses(document: Document, senses: Sequence[Mapping[str, float]]) -> Document:
    """Give each verdict the senses that its words would have as a connective."""
    # Both parts of "if ... then" have the sense of the whole.
    by_word = {
        position: relation.probabilities
        for relation in document.relations
        for position in relation.connective_tokens
    }
    accepted, verdicts = set(document.connectives), []
    for verdict, own in zip(document.verdicts, senses, strict=True):
        is_in_relation = verdict.span in accepted and verdict.span[0] in by_word
        shares = by_word[verdict.span[0]] if is_in_relation else summed_to(2, own)
        verdicts.append(replace(verdict, senses=shares))
    return replace(document, verdicts=tuple(verdicts))


def unjoined_sentences(document: Document) -> list[int]:
    """The sentences that follow another in their paragraph, with no signal that links back."""
    apart = {0, *document.paragraph_starts, *document.headings}
    apart.update(heading + 1 for heading in document.headings)
    for relation in document.relations:
        if relation.connective_tokens:
            first, second = (document.locate(each[0])[0] for each in (relation.arg1, relation.arg2))
            if first < second:
                apart.add(second)
    has_words = [any(map(str.isalpha, sentence.text)) for sentence in document.sentences]
    return [
        index
        for index in range(len(document.sentences))
        if index not in apart and has_words[index - 1] and has_words[index]
    ]


def sentence_pair(document: Document, second: int) -> Relation:
    start, middle, end = document.sentence_starts[second - 1 : second + 2]
    arg1, arg2 = tuple(range(start, middle)), tuple(range(middle, end))
    return Relation("implicit", (), arg1, arg2, arg2_first=False)
