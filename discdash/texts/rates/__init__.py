"""How often groups of texts use each relation, and whether they differ."""
