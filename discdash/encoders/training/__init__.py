"""Fine-tuning a masked language model through small adapters. Needs the `encoders` extra."""
