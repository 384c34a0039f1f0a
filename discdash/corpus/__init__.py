"""Corpora: the data model, readers, downloads and the user's library."""
