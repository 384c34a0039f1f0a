from text_support import _analysed, essays  # noqa: F401
