"""The Add texts page, and what the pages on texts share."""
