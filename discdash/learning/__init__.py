"""Linear classifiers over matrices that need not be built."""

BIAS = "starting point, before any feature"
"""What an explanation calls a classifier's intercept."""
