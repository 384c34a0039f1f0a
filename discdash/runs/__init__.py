"""Runs: their identity, store, training and exchange."""
