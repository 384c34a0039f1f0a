"""Look into the chosen corpus, and add or remove corpora and vectors."""

from pkgutil import resolve_name

from discdash.files.shell import shell_line
from discdash.ui import context, url
from discdash.ui.texts.state import corrected_corpus
from discdash.ui.widgets.text import page_header, show_commands, show_terms

# Each view's label and function. Imported when shown, since only some need charts.
CORPUS_VIEWS = {
    "overview": ("Overview", "overview:show_overview"),
    "documents": ("Documents", "documents:show_documents"),
    "connectives": ("Connectives", "connectives:show_ambiguity"),
}
LIBRARY_VIEWS = {
    "corpora": ("Add or remove corpora", "library:show_library"),
    "vectors": ("Word vectors", "vectors:show_vectors_panel"),
}
TERMS = {
    "Relation": "A link, such as cause or contrast, between two stretches of text: its arguments. "
    "Arg2 is the one that the connective attaches to, even if it comes first. Where a corpus does "
    "not say which that is, it is marked as guessed.",
    "Explicit": "A relation that a connective, such as “because”, signals.",
    "Implicit": "A relation with no connective. Annotators name one that would fit; models never "
    "see it.",
    "AltLex, EntRel, NoRel": "A relation signalled by other wording; sentences linked only by "
    "what they mention; sentences with no link.",
    "Sense": "What kind of link it is. The PDTB's four are Temporal, Contingency, Comparison and "
    "Expansion, each with finer levels.",
    "Split": "Models learn on train, are tuned on dev and are scored on test.",
}

page_header("Data", "Read the corpus that the other pages use, or bring your own.")
views = CORPUS_VIEWS | LIBRARY_VIEWS
labels = {key: label for key, (label, _) in views.items()}
view = url.select("View", "view", labels, kind="segments", label_visibility="collapsed")
show = resolve_name(f"discdash.ui.data.{views[view][1]}")
if view in CORPUS_VIEWS:
    corpus = corrected_corpus()
    context.show_other_notes(corpus)
    show(corpus)
    show_terms(TERMS)
    show_commands([shell_line(["discdash", "corpus", "stats", context.corpus_name()])])
else:
    show()
