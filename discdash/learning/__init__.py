"""Linear classifiers over matrices that need not be built."""
