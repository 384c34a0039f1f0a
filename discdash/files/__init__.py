"""Paths, atomic writes, decoding and spreadsheets."""
