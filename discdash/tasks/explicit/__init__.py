"""Explicit relations: given a connective, its two arguments and its sense."""
