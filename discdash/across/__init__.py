"""Experiments across corpora: transfer tables and learning curves, for any task."""
