"""What a representation puts near a word, a use of it, or a pair of words."""

from pkgutil import resolve_name

from discdash.ui import url
from discdash.ui.widgets.text import page_header, show_terms

# Each view's label and function, imported when shown.
VIEWS = {
    "words": ("Neighbours and map", "words:show_neighbours"),
    "uses": ("Uses in context", "uses:show_uses"),
    "tree": ("Brown tree", "tree:show_tree"),
    "pairs": ("Word pairs", "pairs:show_pairs"),
}
TERMS = {
    "Brown clusters": "Classes of words that have the same words before and after them, joined "
    "two by two into a tree. The number in the name is the number of classes.",
    "CnW, HLBL, H-PCA": "Dense vectors, learnt by telling real phrases from altered ones, by "
    "predicting the next word, and by compressing counts of nearby words. The number in the name "
    "is the number of dimensions. The shipped ones come from 7 million words.",
    "Similarity": "For vectors, the cosine: 1 for the same direction, 0 for unrelated ones. For "
    "Brown clusters, the share of two words' paths from the root that they have in common.",
    "Use, state": "A use is one occurrence of a word. Its state is the encoder's vector for it in "
    "that sentence; an implicit relation's is that of the gap between its arguments.",
    "Overlap": "How many words two lists of neighbours share, ignoring case.",
    "PCA, t-SNE": "Two ways to flatten vectors. PCA keeps the largest distances; t-SNE keeps who "
    "is next to whom, and its distances between groups mean little.",
    "Head": "An argument's main word, usually its verb.",
    "Concatenation, product": "Two ways to make one vector of two arguments. Under concatenation "
    "two pairs are near if either side is; under the product, only if both are.",
}

page_header(
    "Neighbourhoods",
    "A model can only carry what it learns about one word over to the words near it. "
    "See which those are in each representation, and which uses of a word lie together.",
)
labels = {key: label for key, (label, _) in VIEWS.items()}
view = url.select("View", "view", labels, kind="segments", label_visibility="collapsed")
resolve_name(f"discdash.ui.neighbourhoods.{VIEWS[view][1]}")()
show_terms(TERMS)
