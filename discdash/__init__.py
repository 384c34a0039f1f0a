"""Experiments on discourse relations."""
