"""Runs: identity, store, training, background jobs and sweeps."""
