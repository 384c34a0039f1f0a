"""Induces representations from plain text: one module per method, each by its own objective."""
