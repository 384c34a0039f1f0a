"""Uses of words and implicit relations in a corpus, compared by the encoder's states."""
