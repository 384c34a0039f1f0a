"""Templates over the dependency trees."""

from difflib import SequenceMatcher
from math import log

from discdash.syntax.heads import argument_head
from discdash.tasks.implicit.arguments import Argument
from discdash.tasks.implicit.templates.features import Features, per_side

_CONTENT = {"NOUN", "PROPN", "VERB", "ADJ"}
_FUNCTION_RELATIONS = ("aux", "cop", "mark", "expl")
_NEGATIONS = {"not", "no", "never", "nothing", "none", "nobody"}


def _profile(argument: Argument) -> set[str]:
    sentence, root = argument_head(argument.pieces, "ud")
    tags = [x or u for x, u in zip(argument.layer("xpos"), argument.layer("upos"), strict=True)]
    found = {f"first word {argument.forms[0].lower()}", f"first tag {tags[0]}"}
    layers = (
        ("lemma", sentence.lemmas or sentence.forms),
        ("tag", sentence.xpos or sentence.upos),
        ("relation", sentence.deprels),
    )
    found.update(f"root {name} {layer[root]}" for name, layer in layers if layer)
    words = zip(argument.layer("upos"), argument.layer("deprels"), strict=True)
    return found | {f"has {tag} as {relation}" for tag, relation in words}


def _share_sentence(first: Argument, second: Argument) -> bool:
    return len({id(sentence) for sentence, _ in (*first.pieces, *second.pieces)}) == 1


def ud_profile(first: Argument, second: Argument) -> Features:
    features = per_side(_profile(first), _profile(second))
    features["Arg1 log length"] = log(1 + len(first.positions))
    features["Arg2 log length"] = log(1 + len(second.positions))
    features["one sentence" if _share_sentence(first, second) else "separate sentences"] = 1.0
    return features


def _clause(argument: Argument) -> dict[str, str]:
    """One value per trait of the main clause; each is compared with the other argument's."""
    sentence, root = argument_head(argument.pieces, "ud")
    blank = ("",) * len(sentence)
    tags, relations = sentence.xpos or sentence.upos or blank, sentence.deprels or blank
    words = [form.lower() for form in sentence.forms]
    dependents = [at for at, head in enumerate(sentence.heads or ()) if head == root]
    function_words = [at for at in dependents if relations[at].startswith(_FUNCTION_RELATIONS)]
    subject = next((at for at in dependents if relations[at].startswith("nsubj")), None)
    is_pronoun = subject is not None and (sentence.upos or blank)[subject] == "PRON"
    last = argument.forms[-1]
    return {
        "role": relations[root],
        "verb form": " ".join(tags[at] for at in (*function_words[:2], root)),
        "tense": tags[function_words[0] if function_words else root],
        "helpers": " ".join(words[at] for at in function_words),
        "subject": "none" if subject is None else (words if is_pronoun else tags)[subject],
        "opening": " ".join(argument.layer("upos")[:2]),
        "ending": "word" if last[0].isalnum() else last,
        "negation": str(not _NEGATIONS.isdisjoint(argument.lemmas)),
        "size": str(len(argument.positions).bit_length()),
    }


def _content(argument: Argument) -> set[str]:
    tagged = zip(argument.lemmas, argument.layer("upos"), strict=True)
    return {lemma for lemma, tag in tagged if tag in _CONTENT}


def clause_comparison(first: Argument, second: Argument) -> Features:
    """How the two main clauses are built, how they compare, and how they are joined."""
    left, right = _clause(first), _clause(second)
    place = "one sentence" if _share_sentence(first, second) else "separate sentences"
    features = per_side(*([f"{k} {v}" for k, v in side.items()] for side in (left, right)))
    names = [f"{trait} {left[trait]} → {right[trait]}" for trait in left]
    names += [f"same {trait}" for trait in left if left[trait] == right[trait]]
    names += [f"{place}, Arg2 {trait} {value}" for trait, value in right.items()]
    start, forms = second.positions[0], second.document.forms
    names += [
        f"Arg2 role {right['role']} as {right['verb form']}",
        f"{place}, Arg2 follows {forms[start - 1].lower()}",
        f"{place}, Arg2 opens with {second.forms[0].lower()}",
        f"sentences {min(len(first.pieces), 3)} → {min(len(second.pieces), 3)}",
        f"{min(len(_content(first) & _content(second)), 3)} content words in common",
        f"same first word {first.lemmas[0] == second.lemmas[0]}",
    ]
    before, after = (side.layer("upos")[:40] for side in (first, second))
    features["likeness of the tag sequences"] = 2 * SequenceMatcher(None, before, after).ratio()
    return features | dict.fromkeys(names, 1.0)
