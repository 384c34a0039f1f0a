"""From a file or pasted text to sentences of words that know their place in it."""
