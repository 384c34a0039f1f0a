"""Metrics, intervals, significance and error slices over stored predictions."""
