"""The classifier that fine-tunes a masked language model. Needs the `encoders` extra."""
