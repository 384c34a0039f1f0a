"""The classifier that fine-tunes a masked language model. Training needs torch."""
