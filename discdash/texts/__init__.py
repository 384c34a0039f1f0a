"""Working with whole corpora of texts: adding them, rates, corrections and export."""
