from text_support import _analysed, essays, tiers  # noqa: F401
