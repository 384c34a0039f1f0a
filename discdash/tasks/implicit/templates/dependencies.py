"""Templates over the dependency trees."""

from math import log

from discdash.syntax.heads import argument_head
from discdash.tasks.implicit.arguments import Argument
from discdash.tasks.implicit.templates.features import Features, per_side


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


def share_sentence(first: Argument, second: Argument) -> bool:
    return len({id(sentence) for sentence, _ in (*first.pieces, *second.pieces)}) == 1


def ud_profile(first: Argument, second: Argument) -> Features:
    features = per_side(_profile(first), _profile(second))
    features["Arg1 log length"] = log(1 + len(first.positions))
    features["Arg2 log length"] = log(1 + len(second.positions))
    features["one sentence" if share_sentence(first, second) else "separate sentences"] = 1.0
    return features
