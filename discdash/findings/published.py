"""The papers' own figures, on the PDTB 2. Nothing is computed from them."""

import pandas as pd

from discdash.corpus.model import PDTB_SENSES

LABEL = "Published, on the PDTB 2"

_EXAMPLES = {
    "train": (665, 3281, 1894, 6792),
    "dev": (93, 628, 401, 1253),
    "test": (68, 276, 146, 556),
}
_LEXICAL = {
    "all": {
        "one-hot product": (21.14, 50.36, 34.80, 59.43),
        "one-hot concat": (23.04, 51.31, 34.06, 58.96),
        "Brown 3,200 product": (20.38, 50.95, 34.85, 61.23),
        "best Brown product": (15.52, 53.85, 30.90, 61.87),
        "best Brown concat": (27.96, 49.48, 31.19, 67.42),
        "best embedding product": (22.97, 52.76, 34.99, 61.87),
        "best embedding concat": (25.98, 52.50, 33.15, 60.17),
    },
    "heads": {
        "one-hot product": (11.96, 43.24, 17.30, 69.21),
        "one-hot concat": (23.01, 49.40, 29.23, 59.08),
        "Brown 3,200 product": (11.98, 43.77, 16.75, 68.76),
        "best Brown product": (22.91, 45.74, 25.83, 68.76),
        "best Brown concat": (21.84, 47.36, 27.52, 61.38),
        "best embedding product": (23.88, 51.29, 30.59, 58.59),
        "best embedding concat": (22.48, 47.48, 29.82, 57.45),
    },
}
_EXTRA = {
    "Rutherford and Xue, naive Bayes": (28.05, 52.95, 37.38, 70.23),
    "Rutherford and Xue, maxent": (24.79, 53.39, 36.46, 50.00),
    "one-hot product + extra features": (23.26, 54.41, 34.34, 62.57),
    "best + extra features": (29.30, 55.76, 36.36, 61.76),
}
_WEIGHTED_F1 = {
    "pitler": (95.28, 95.10),
    "lin": (99.19, 97.22),
    "li-self": (97.88, 92.52),
    "li, PTB gold": (97.85, 92.21),
    "li, PTB predicted": (97.83, 92.37),
    "li, UD gold": (98.11, 94.01),
    "li, UD predicted": (98.03, 93.76),
}


def _figures(values: tuple[float, ...]) -> list[str]:
    return [f"{value:.2f}" for value in values]


def examples() -> pd.DataFrame:
    return pd.DataFrame({"Sense": PDTB_SENSES, **_EXAMPLES})


def lexical(words: str) -> pd.DataFrame:
    return _by_sense(_LEXICAL[words])


def extra() -> pd.DataFrame:
    return _by_sense(_EXTRA)


def _by_sense(rows: dict[str, tuple[float, float, float, float]]) -> pd.DataFrame:
    figures = [[name, *_figures(values)] for name, values in rows.items()]
    return pd.DataFrame(figures, columns=["Model", *PDTB_SENSES])


def weighted_f1(rows: list[str]) -> pd.DataFrame:
    figures = [[name, *_figures(_WEIGHTED_F1[name])] for name in rows]
    return pd.DataFrame(figures, columns=["Set-up", "Weighted F1, train", "Weighted F1, test"])
