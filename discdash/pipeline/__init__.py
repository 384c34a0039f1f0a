"""Raw text in, annotated text out."""
