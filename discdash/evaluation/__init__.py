"""Intervals, significance and error slices over stored predictions, for any task."""
