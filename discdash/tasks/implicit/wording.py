"""The settings of an implicit-relation run in words."""

from discdash.representations.library import SHIPPED_SIZES
from discdash.tasks.implicit.settings import CHOICES
from discdash.tasks.implicit.templates import expand_templates
from discdash.tasks.task import SYNTAX_SETTINGS, Setting

_FAMILIES = {
    "brown": "{} Brown clusters",
    "cnw": "{}-d C&W vectors",
    "hlbl": "{}-d HLBL vectors",
    "hpca": "{}-d H-PCA vectors",
}
_REPRESENTATIONS = {
    "onehot": "one-hot words",
    **{
        f"{family}-{size}": wording.format(size)
        for family, wording in _FAMILIES.items()
        for size in SHIPPED_SIZES[family]
    },
    "roberta-200": "200-d RoBERTa word vectors",
    "encoder": "encoder's vectors in context",
    "cloze": "encoder's state at the gap",
}
SETTINGS = {
    "representation": Setting("representation", _REPRESENTATIONS),
    "composition": Setting("composition", {"concat": "concatenation", "product": "product"}),
    "normalization": Setting(
        "normalization",
        {
            "none": "unscaled",
            "l2": "unit length",
            "segment": "separate sums",
            "segment-l2": "separate sums at unit length",
        },
    ),
    "words": Setting("choice of words", {"all": "all words", "heads": "head words"}),
    **SYNTAX_SETTINGS,
    "fuse": Setting("fusion", {(): "no fusion"}, "fused with {}"),
    "extra": Setting(
        "choice of extra features",
        {(): "no extra features", expand_templates(("all",)): "the paper's extra features"},
        "extra features ({})",
    ),
    "classifier": Setting(
        "classifier",
        {"maxent": "logistic regression", "nb": "naive Bayes", "finetuned": "fine-tuned encoder"},
    ),
    "penalty": Setting(
        "penalty", {"tuned": "tuned penalty", "l1": "L1 penalty", "l2": "L2 penalty"}
    ),
    "cutoff": Setting("cut-off", {0: "tuned cut-off", 1: "no cut-off"}, "cut-off {}"),
    "threshold": Setting("threshold", {"even": "even threshold", "f1": "threshold for best F1"}),
    "arguments": Setting(
        "choice of arguments", {"both": "both arguments", "arg1": "Arg1 only", "arg2": "Arg2 only"}
    ),
    "scope": Setting("choice of examples", CHOICES["scope"] | {"adjacent": "adjacent sentences"}),
    "level": Setting("sense level", {1: "top-level senses", 2: "second-level senses"}),
    "epochs": Setting("number of epochs", {1: "1 epoch"}, "{} epochs"),
}
