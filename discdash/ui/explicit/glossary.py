"""The terms of the Explicit relations page, in plain words."""

TERMS = {
    "Explicit relation": "a link between two stretches of text that a connective, such as "
    "“because” or “however”, signals. Here the connective is given.",
    "Arg1, Arg2": "the two stretches. Arg2 is the one that the connective attaches to, even when "
    "it comes first.",
    "Exact": "an argument is right if it has the same words as the corpus's, leaving out "
    "punctuation and the connective.",
    "Sense": "the kind of link, at two levels: Contingency is a top-level sense, and "
    "Contingency.Cause a second-level one.",
    "Trivial baseline": "splits the sentence at the connective, takes the previous sentence if "
    "nothing comes before it, and gives the connective's most frequent sense in training.",
    "PTB, UD": "the Penn Treebank nests phrases; Universal Dependencies links words.",
    "Corpus or predicted syntax": "the corpus's own trees, or the parser's, as for new text.",
    "95% interval": "the range of scores over resamples of the documents.",
}
