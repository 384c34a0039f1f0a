"""The terms of the Implicit relations and Errors pages, in plain words."""

from discdash.tasks.implicit.config import CHOICES


def _listing(field: str) -> str:
    return " ".join(f"{value}: {meaning}." for value, meaning in CHOICES[field].items())


SENSES = {
    "Implicit relation": "a link between two stretches of text, its arguments Arg1 and Arg2, "
    "that no word such as “because” or “but” signals.",
    "Sense": "the kind of link. Temporal is order in time, Contingency is cause or condition, "
    "Comparison is contrast or concession, and Expansion adds detail or a further point.",
}
IMPLICIT = SENSES | {
    "Representation": "how a word becomes a vector. onehot gives each word its own dimension; "
    "brown gives each cluster of similar words one; cnw, hlbl and hpca are dense embeddings.",
    "Composition": f"how two arguments become one vector. {_listing('composition')}",
    "Normalization": f"how that vector is scaled. {_listing('normalization')}",
    "Heads": "one main word per argument, found in constituent trees (PTB, the Penn Treebank's "
    "style) or in dependency trees (UD, Universal Dependencies).",
    "Precision, recall, F1": "the share of a classifier's yeses that are right, the share of the "
    "sense's examples that it finds, and the harmonic mean of the two.",
    "All-positive baseline": "the score of always answering yes. It is high for a common sense.",
    "Multi-class": "one classifier that picks a single sense, trained beside the yes-or-no ones.",
    "95% interval": "the range of scores over resamples of the documents. To compare two models, "
    "read the interval of their difference, not the overlap of their own.",
    "p": "how often a gap this large would arise between two equally good models.",
}
ERRORS = SENSES | {
    "Connective": "a word or phrase that links two clauses. “When” does so in “leave when it "
    "rains”, but not in “since when?”.",
    "Inserted connective": "the word that the corpus supplies to spell out an implicit relation. "
    "No model sees it.",
    "False positive": "the model says yes and the corpus says no.",
    "Miss": "the corpus says yes and the model says no.",
    "Rate": "errors out of the examples that could have gone wrong in that way: the corpus's "
    "noes for false positives, its yeses for misses.",
    "Confusion matrix": "how often each true sense (row) is taken for each sense (column).",
    "Length": "the number of tokens in both arguments, or in a connective's sentence.",
    "p": "the probability that the model gives to the sense, or to being a connective.",
}
RUNS = {
    "Run": "a trained model with its predictions. The same settings on the same data are the same "
    "run, so nothing is trained twice.",
    "Job": "training or a download under way, in a process of its own. Jobs wait their turn.",
    "Split": "a model learns from train, is tuned on dev, and is reported on test.",
    "Cross-validation (cv)": "five more trainings, which between them score every document once.",
    "Imported run": "another system's predictions, compared and analysed like the rest.",
}
