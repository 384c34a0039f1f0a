"""From what a reader gives to a stored corpus."""
