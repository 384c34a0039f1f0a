"""Corpora that can be fetched."""
