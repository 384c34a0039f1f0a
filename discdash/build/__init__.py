"""Rebuilds what `data/` ships. Only the command line imports it."""
