"""The usual sense of English connectives.

It is a feature, never an answer: a corpus teaches what each entry means in its own labels. That
carries over to a connective which the corpus has seldom or never, such as "conversely".
"""

from collections.abc import Collection

_BY_SENSE = {
    "Asynchronous": """after, afterward, afterwards, before, beforehand, by then, earlier,
        eventually, ever since, finally, later, next, once, previously, subsequently, then,
        thereafter, till, until, ultimately, upon, in the end, as soon as, no sooner ... than""",
    "Synchronous": """as, when, whenever, while, whilst, meanwhile, meantime, simultaneously,
        at the same time, now that""",
    "Cause": """accordingly, as a result, as a consequence, because, because of, cause,
        consequently, cuz, for, given, given that, hence, in turn, since, so, thereby, therefore,
        thus""",
    "Condition": """if, if ... then, as long as, so long as, if and when, when and if, provided,
        provided that, in case""",
    "Negative-condition": "unless, lest, otherwise",
    "Purpose": "in order, in order to, in order that, so as, so that, to that end",
    "Concession": """albeit, although, but, despite, even if, even so, even though, however,
        in spite of, nevertheless, no matter, nonetheless, regardless, regardless of, still,
        though, yet""",
    "Contrast": """by comparison, by contrast, conversely, in comparison, in contrast,
        on the contrary, on the other hand, on the one hand ... on the other hand, whereas""",
    "Similarity": "as if, as though, just as, like, likewise, similarly",
    "Conjunction": """additionally, also, and, as well, as well as, besides, both ... and, further,
        furthermore, in addition, moreover, neither ... nor, nor, not just ... but,
        not only ... but, not only ... but also, plus, separately""",
    "Disjunction": "alternatively, as an alternative, either ... or, else, or",
    "Equivalence": "in other words, that is",
    "Exception": "apart from, except",
    "Instantiation": "as an example, for example, for instance, such as",
    "Level-of-detail": """in brief, in fact, in particular, in short, in sum, indeed, namely,
        overall, specifically""",
    "Manner": "by, without",
    "Substitution": "instead, instead of, rather, rather than",
}
USUAL_SENSES = {
    wording.strip(): sense for sense, listed in _BY_SENSE.items() for wording in listed.split(",")
}
_PERFECT = ("has", "have", "had", "'ve", "’ve")
_NOT_PAST = ("am", "is", "are", "has", "have", "do", "does", "can", "will", "not", "n't")
_SUBORDINATORS = """after, although, as, as long as, as soon as, because, before, even if,
    even though, if, now that, once, since, though, unless, until, when, whenever, whereas, while"""
SUBORDINATORS = frozenset(wording.strip() for wording in _SUBORDINATORS.split(","))


def usual_sense(name: str, features: Collection[str]) -> str | None:
    """A connective's usual sense. "Since" between a perfect and a past tense is temporal."""
    if name == "since":
        perfect = any(f"Arg1: has {verb}" in features for verb in _PERFECT)
        if perfect and not any(f"Arg2: has {verb}" in features for verb in _NOT_PAST):
            return "Asynchronous"
    return USUAL_SENSES.get(name)


def without_modifiers(wording: str) -> str:
    """`two days later` gives `later`. What ends in no listed connective stays as it is."""
    words = wording.split(" ")
    endings = (" ".join(words[at:]) for at in range(1 if "..." in words else len(words)))
    return next((ending for ending in endings if ending in USUAL_SENSES), wording)
