"""Templates that look words up in a lexicon."""

from collections.abc import Mapping

from discdash.tasks.implicit.arguments import Argument
from discdash.tasks.implicit.templates.features import Features, crossed

WordClasses = Mapping[str, list[str]]

_NEGATIONS = {"not", "n't", "n’t", "no", "never", "nor", "neither", "without", "hardly", "nothing"}
_NEGATION_REACH = 3
_MANY = 4  # counts from here up are one feature


def verb_classes(first: Argument, second: Argument, classes: WordClasses) -> Features:
    shared = sum(
        not set(classes.get(left, ())).isdisjoint(classes.get(right, ()))
        for left in first.verbs
        for right in second.verbs
    )
    return {f"{_count(shared)} verb pairs share a class": 1.0}


def _count(count: int) -> str:
    return f"{_MANY} or more" if count >= _MANY else str(count)


def _polarities(argument: Argument, lexicon: WordClasses) -> list[str]:
    """A word outside the lexicon is neutral: the opinion lexicon lists no neutral words."""
    words = [form.lower() for form in argument.forms]
    found = []
    for at, (word, lemma) in enumerate(zip(words, argument.lemmas, strict=True)):
        negated = not _NEGATIONS.isdisjoint(words[max(0, at - _NEGATION_REACH) : at])
        unlisted = ["neutral"] if word.isalpha() else []
        for kind in lexicon.get(word) or lexicon.get(lemma) or unlisted:
            found.append("negated positive" if negated and kind == "positive" else kind)
    return found


def polarity(first: Argument, second: Argument, lexicon: WordClasses) -> Features:
    sides = _polarities(first, lexicon), _polarities(second, lexicon)
    features = crossed(*map(set, sides))
    for side, kinds in zip(("Arg1", "Arg2"), sides, strict=True):
        features |= {f"{side} {kind}: {_count(kinds.count(kind))}": 1.0 for kind in set(kinds)}
    return features


def semantic_tags(first: Argument, second: Argument, tags: WordClasses) -> Features:
    return crossed(
        *({tag for verb in side.verbs for tag in tags.get(verb, ())} for side in (first, second))
    )
