"""The whole parser: signals, arguments and senses of explicit and implicit relations."""
