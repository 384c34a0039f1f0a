"""The values that each setting of an implicit-relation run may take."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from discdash.representations.library import (
    representation_digest,
    representation_names,
    require_known,
)

CHOICES: dict[str, dict[Any, str]] = {
    "words": {"all": "every word of each argument", "heads": "one main word per argument"},
    "composition": {
        "concat": "the two arguments' vectors side by side",
        "product": "every dimension of one argument times every dimension of the other",
    },
    "normalization": {
        "none": "the plain sum over all word pairs",
        "l2": "that sum scaled to length 1",
        "segment": "each argument's own sum, whatever the other's length (concat only)",
        "segment-l2": "the two sums, scaled together to length 1 (concat only)",
    },
    "classifier": {
        "maxent": "logistic regression",
        "nb": "naive Bayes, for count features",
        "finetuned": "a masked language model, fine-tuned on the text; it needs no features",
    },
    "syntax": {
        "ptb": "heads from constituent trees, by Collins's rules",
        "ud": "heads from dependency trees",
    },
    "parse": {"corpus": "the corpus's own syntax", "predicted": "the parser's syntax"},
    "penalty": {
        "tuned": "L1 or L2, whichever does better on dev",
        "l1": "L1, which keeps few features",
        "l2": "L2, which keeps all features small",
    },
    "threshold": {
        "even": "a binary classifier says yes above one half, as in the paper",
        "f1": "its threshold is moved to where F1 should be highest",
    },
    "arguments": {
        "both": "both arguments",
        "arg1": "the first argument alone",
        "arg2": "the second argument alone",
    },
    "scope": {
        "all": "all implicit relations",
        "within": "implicit relations within one sentence",
        "across": "implicit relations across sentences",
        "untyped": "relations whose type the corpus does not give, explicit ones included",
        "adjacent": "all adjacent sentences with no connective; 'no relation' is an outcome",
    },
    "level": {
        1: "top-level senses, such as Contingency",
        2: "senses such as Contingency.Cause",
        3: "senses with their direction, such as Contingency.Cause.Reason",
    },
}
ENCODER_REPRESENTATIONS = {
    "encoder": "a pretrained encoder's vectors of the words in their sentence",
    "cloze": "a pretrained encoder's state at a gap where a connective could stand",
}


def representation_choices() -> list[str]:
    return ["onehot", *representation_names(), *ENCODER_REPRESENTATIONS]


class Lexical(NamedTuple):
    """One way of turning the arguments' words into features."""

    representation: str
    words: str = "all"
    composition: str = "concat"
    normalization: str = "l2"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `brown-1000:heads:product`: a name or path, then any choices that differ."""
        axis_of = {value: axis for axis in cls._fields[1:] for value in CHOICES[axis]}
        parts, chosen = text.split(":"), {}
        while len(parts) > 1 and parts[-1] in axis_of:
            value = parts.pop()
            chosen[axis_of[value]] = value
        return cls(":".join(parts), **chosen)

    def canonical(self) -> "Lexical":
        return Lexical("cloze") if self.representation == "cloze" else self

    def digest(self) -> str:
        name = self.representation
        if name == "onehot" or name in ENCODER_REPRESENTATIONS:
            return name
        require_known(name, representation_choices())
        return representation_digest(name)


def lexical_settings(lexicals: Iterable[Lexical]) -> dict[str, Any]:
    """The settings of a config whose `lexicals` are these."""
    main, *fused = lexicals
    return main._asdict() | {"fuse": tuple(":".join(each) for each in fused)}
