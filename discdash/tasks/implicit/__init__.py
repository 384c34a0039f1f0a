"""Implicit relations, after Braud and Denis (2015)."""
