"""Loading a pretrained encoder whole, and its forward passes when frozen."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError

from discdash.encoders.files import is_downloaded
from discdash.encoders.pieces import Pieces
from discdash.errors import DiscdashError

_CLOZE_SIDE = 120  # word pieces kept on each side of the mask


def _load_whole(name: str, kind: Any, lack: str) -> tuple[Any, Any]:
    """The tokenizer and the network. transformers makes up what is missing, with no error."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    source = {"local_files_only": is_downloaded(name)}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
        network, report = kind.from_pretrained(
            name, dtype=torch.float32, output_loading_info=True, **source
        )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise DiscdashError(
            f"Cannot load the encoder {name!r}: {cause} "
            "Name a model on huggingface.co, or a folder that holds one."
        ) from error
    expected = getattr(network.config, "vocab_size", 0)
    if 2 * len(tokenizer) < expected:
        raise DiscdashError(
            f"The encoder {name!r} is incomplete: its tokenizer has {len(tokenizer):,} word "
            f"pieces, and its weights are for {expected:,}. Put its tokenizer files in its folder, "
            "or, for a published model, try again when huggingface.co can be reached."
        )
    # Masked language models are published without a pooler, which nothing here reads.
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise DiscdashError(f"The encoder {name!r} {lack}: it has no weights for {missing[0]}.")
    return tokenizer, network


def load_masked_model(name: str) -> tuple[Pieces, int | None, Any]:
    """How a masked language model cuts text, its piece for an unknown word, and the model."""
    lack = "is not a whole masked language model, such as roberta-base"
    tokenizer, network = _load_whole(name, transformers.AutoModelForMaskedLM, lack)
    special = tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.mask_token_id
    if None in special or not hasattr(tokenizer, "backend_tokenizer"):
        raise DiscdashError(
            f"The encoder {name!r} cannot be fine-tuned: that needs a tokenizer.json with an "
            "opening, a closing and a mask token, as roberta-base has."
        )
    return Pieces(tokenizer.backend_tokenizer, *special), tokenizer.unk_token_id, network


class Transformer:
    def __init__(self, name: str) -> None:
        self.name = name
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.tokenizer, network = _load_whole(name, transformers.AutoModel, "is incomplete")
        self.network = network.to(self.device).eval()
        # Room for the special tokens and for RoBERTa's two reserved positions.
        self.window = min(getattr(network.config, "max_position_embeddings", 512), 512) - 4

    def word_vectors(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """Per sentence, a row per word: its pieces averaged over the upper half of the layers."""
        pieces = [self._pieces_by_word(words) for words in sentences]
        flat = [[piece for word in sentence for piece in word] for sentence in pieces]
        starts = [range(0, len(ids), self.window) for ids in flat]
        windows = [
            ids[at : at + self.window] for ids, ats in zip(flat, starts, strict=True) for at in ats
        ]
        layers = self._layers(windows)
        upper = layers[len(layers) // 2 :]
        states = iter(torch.stack(upper).mean(dim=0).cpu().numpy())
        matrices = []
        for sentence, ids, ats in zip(pieces, flat, starts, strict=True):
            rows = np.concatenate([next(states)[: min(self.window, len(ids) - at)] for at in ats])
            sizes = np.array([len(word) for word in sentence])
            matrices.append(np.add.reduceat(rows, np.cumsum(sizes) - sizes) / sizes[:, None])
        return matrices

    def cloze_states(self, pairs: Sequence[tuple[str, str]]) -> list[np.ndarray]:
        """Per pair, four rows from one pass over `first <mask>, second`.

        They are the mask's state in the last layer and two thirds of the way up, and the mean
        state of each argument at that height.
        """
        mask = self.tokenizer.mask_token_id
        if mask is None:
            raise DiscdashError(
                f"The encoder {self.name!r} has no mask token, which the cloze state needs. "
                "Use a masked language model, such as roberta-base."
            )
        side = min(_CLOZE_SIDE, (self.window - 1) // 2)
        firsts = [ids[-side:] for ids in self._pieces([first for first, _ in pairs])]
        seconds = [ids[:side] for ids in self._pieces([f", {second}" for _, second in pairs])]
        layers = self._layers([[*a, mask, *b] for a, b in zip(firsts, seconds, strict=True)])
        top = layers[-1].cpu().numpy()
        inner = layers[2 * len(layers) // 3].cpu().numpy()
        states = []
        for row, (first, second) in enumerate(zip(firsts, seconds, strict=True)):
            at = len(first)
            sides = inner[row, :at], inner[row, at + 1 : at + 1 + len(second)]
            states.append(np.stack([top[row, at], inner[row, at], *(s.mean(0) for s in sides)]))
        return states

    def _pieces(self, texts: Sequence[str]) -> list[list[int]]:
        # A "<mask>" in the user's text is text.
        encoded = self.tokenizer(list(texts), add_special_tokens=False, split_special_tokens=True)
        return [ids or [self.tokenizer.unk_token_id] for ids in encoded["input_ids"]]

    def _pieces_by_word(self, words: Sequence[str]) -> list[list[int]]:
        attached = (
            at == 0 or word in ",.;:!?)" or word[0] in "'’" for at, word in enumerate(words)
        )
        return self._pieces(
            [w if glued else f" {w}" for w, glued in zip(words, attached, strict=True)]
        )

    def _layers(self, sequences: Sequence[list[int]]) -> list[Any]:
        """Each layer's states, batch by position by width, without the opening special token."""
        opening = [at for at in [self.tokenizer.cls_token_id] if at is not None]
        closing = [at for at in [self.tokenizer.sep_token_id] if at is not None]
        rows = [torch.tensor([*opening, *ids, *closing]) for ids in sequences]
        pad = torch.nn.utils.rnn.pad_sequence
        ids = pad(rows, batch_first=True, padding_value=self.tokenizer.pad_token_id or 0)
        attend = pad([torch.ones_like(row) for row in rows], batch_first=True)
        with torch.inference_mode():
            output = self.network(
                input_ids=ids.to(self.device),
                attention_mask=attend.to(self.device),
                output_hidden_states=True,
            )
        return [layer[:, len(opening) :] for layer in output.hidden_states]
