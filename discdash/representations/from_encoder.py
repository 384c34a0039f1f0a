"""Static word vectors made of an encoder's input embeddings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from discdash.encoders.checkpoint import Checkpoint
from discdash.encoders.networks import read_pieces
from discdash.representations.store import About, write_quantised

_EMBEDDINGS = "embeddings.word_embeddings.weight"


def write_encoder_vectors(
    folder: Path, encoder: Path, size: int, more_words: Sequence[str], about: About
) -> None:
    """Vectors for the words that are one piece, and for `more_words` as the mean of their pieces.

    A mean lies close to its first piece, as "rosemary" to "rose". So only the words of one piece
    are listed as neighbours.
    """
    tokenizer = read_pieces(encoder).tokenizer
    texts = tokenizer.decode_batch([[piece] for piece in range(tokenizer.get_vocab_size())])
    whole = {text[1:]: piece for piece, text in enumerate(texts) if _is_word_start(text)}
    others = [word for word in more_words if word not in whole]
    embeddings = Checkpoint(encoder)[_EMBEDDINGS]
    cuts = tokenizer.encode_batch([f" {word}" for word in others], add_special_tokens=False)
    means = [embeddings[cut.ids].mean(axis=0) for cut in cuts]
    vectors = np.concatenate([embeddings[list(whole.values())], means])
    vectors -= vectors[: len(whole)].mean(axis=0)
    _, axes = np.linalg.eigh(vectors[: len(whole)].T @ vectors[: len(whole)])
    axes = axes[:, ::-1][:, :size]
    axes *= np.sign(axes.sum(axis=0))  # an axis's direction is otherwise the solver's choice
    write_quantised(folder, [*whole, *others], vectors @ axes, about | {"listed": len(whole)})


def _is_word_start(text: str) -> bool:
    is_whole_characters = "\ufffd" not in text
    return text.startswith(" ") and text.split() == [text[1:]] and is_whole_characters
