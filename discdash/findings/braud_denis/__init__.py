"""Braud and Denis (2015), on implicit relations."""
