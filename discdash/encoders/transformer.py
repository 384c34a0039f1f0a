"""Encoders in torch: for training, and for architectures that `runtime` does not know."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError

from discdash.encoders.pieces import Pieces
from discdash.encoders.weights import encoder_folder
from discdash.errors import DiscdashError


def _load_whole(name: str, kind: Any, lack: str) -> tuple[Any, Any]:
    """The tokenizer and the network. transformers makes up what is missing, with no error."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder = encoder_folder(name)
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        network, report = kind.from_pretrained(
            folder, dtype=torch.float32, output_loading_info=True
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
            f"pieces, and its weights are for {expected:,}. Put its tokenizer files in its folder."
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


class TorchModel:
    """A frozen encoder of an architecture that `runtime` does not know."""

    def __init__(self, name: str) -> None:
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._tokenizer, network = _load_whole(name, transformers.AutoModel, "is incomplete")
        self._network = network.to(self._device).eval()
        self.opening, self.closing = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        self.mask, self.unknown = self._tokenizer.mask_token_id, self._tokenizer.unk_token_id
        self.positions = getattr(network.config, "max_position_embeddings", 512)

    def pieces(self, text: str) -> list[int]:
        # A "<mask>" in the user's text is text.
        encoded = self._tokenizer(text, add_special_tokens=False, split_special_tokens=True)
        return encoded["input_ids"]

    def hidden_states(self, sequences: Sequence[Sequence[int]]) -> list[np.ndarray]:
        with torch.inference_mode():
            pieces = torch.tensor(sequences, device=self._device)
            output = self._network(input_ids=pieces, output_hidden_states=True)
        return [layer.cpu().numpy() for layer in output.hidden_states]
