"""One reader per layout of word vectors or clusters. `readers` chooses among them by content."""
