"""Connective identification, after Han, Leavitt and Balard (2020)."""
