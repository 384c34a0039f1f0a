"""What can be learnt from a corpus: one folder per task."""
