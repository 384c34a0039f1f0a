"""A concordance of the chosen corpus's relations."""

from discdash.ui.texts.search import show_search
from discdash.ui.texts.state import corrected_index
from discdash.ui.widgets.text import page_header

page_header("Search", "A concordance of relations, aligned on the connective.")
show_search(corrected_index())
