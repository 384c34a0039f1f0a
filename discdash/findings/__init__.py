"""Both papers' tables on any corpus, and a verdict on each of their claims."""
