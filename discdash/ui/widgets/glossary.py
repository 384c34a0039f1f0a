"""The terms of the Errors and Runs pages, in plain words."""

SENSES = {
    "Implicit relation": "a link between two stretches of text, its arguments Arg1 and Arg2, "
    "that no word such as “because” or “but” signals.",
    "Sense": "the kind of link. Temporal is order in time, Contingency is cause or condition, "
    "Comparison is contrast or concession, and Expansion adds detail or a further point.",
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
