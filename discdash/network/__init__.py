"""The parser's network: one pass of an encoder, read by heads for syntax, signals and senses.

Only `heads`, `losses`, `training` and `export` import torch.
A trained network runs without it.
"""
