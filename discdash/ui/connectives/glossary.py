"""The terms of the Connectives page, in plain words."""

TERMS = {
    "Connective": "a word or phrase that links two clauses. “When” does so in “leave when it "
    "rains”, but not in “since when?”.",
    "Candidate": "any occurrence of words that are a connective somewhere in the training split "
    "or, for English, in the Penn Discourse Treebank's list. A classifier accepts or rejects it.",
    "Candidate recall": "the share of the corpus's connectives that are candidates. No model can "
    "find more.",
    "PTB, UD": "two ways to write down syntax. The Penn Treebank nests phrases; Universal "
    "Dependencies links words, and uses the same tags in every language.",
    "Parse": "where the syntax comes from: the corpus, or the parser, as it would for new text.",
    "Exact-span F1": "the harmonic mean of precision (the share of the spans found that are "
    "exactly right) and recall (the share of all connectives that are found).",
    "Accuracy; macro, micro and weighted F1": "the paper's scores, over candidates. They also "
    "reward each rejection, so a model that finds nothing still scores high.",
    "False positive, miss": "the model says yes and the corpus no; the other way round.",
    "95% interval": "the range of scores over resamples of the documents. To compare two models, "
    "read the interval of their difference, not the overlap of their own.",
    "Wilcoxon's p": "how often a gap this large would arise by chance.",
}
