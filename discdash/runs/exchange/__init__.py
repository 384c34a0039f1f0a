"""Predictions out to files, and another system's in."""
