"""Turn raw texts into a corpus."""

from discdash.ui.texts.adding import show_adding
from discdash.ui.widgets.text import page_header

page_header(
    "Add texts",
    "Bring essays, speeches or any English prose. discdash finds their relations and keeps them "
    "as a corpus, which you can then count, search and correct.",
)
show_adding()
