"""The Across corpora page."""
