"""The Connectives page."""
