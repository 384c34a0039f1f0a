"""A tiny RoBERTa with random weights, written without torch."""

import json

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

SPECIAL_PIECES = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]


def write_tiny_roberta(folder, width=32, layers=2, seed=0):
    """Its word pieces are single bytes."""
    folder.mkdir(parents=True, exist_ok=True)
    pieces = [*SPECIAL_PIECES, *sorted(pre_tokenizers.ByteLevel.alphabet())]
    tokenizer = Tokenizer(models.BPE({piece: at for at, piece in enumerate(pieces)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.add_special_tokens(SPECIAL_PIECES)
    tokenizer.save(str(folder / "tokenizer.json"))
    config = {
        "model_type": "roberta",
        "vocab_size": len(pieces),
        "hidden_size": width,
        "intermediate_size": 2 * width,
        "num_attention_heads": 2,
        "num_hidden_layers": layers,
        "max_position_embeddings": 514,
        "type_vocab_size": 1,
        "layer_norm_eps": 1e-5,
        "pad_token_id": 1,
    }
    (folder / "config.json").write_text(json.dumps(config))

    rng = np.random.default_rng(seed)
    weights = {"lm_head.bias": rng.normal(0, 0.1, len(pieces))}
    for name, rows in (("word", len(pieces)), ("position", 514), ("token_type", 1)):
        weights[f"roberta.embeddings.{name}_embeddings.weight"] = rng.normal(0, 0.2, (rows, width))
    norms = ["roberta.embeddings.LayerNorm", "lm_head.layer_norm"]
    linear_maps = {"lm_head.dense": (width, width)}
    for layer in range(layers):
        prefix = f"roberta.encoder.layer.{layer}"
        norms += [f"{prefix}.attention.output.LayerNorm", f"{prefix}.output.LayerNorm"]
        for name in ("self.query", "self.key", "self.value", "output.dense"):
            linear_maps[f"{prefix}.attention.{name}"] = (width, width)
        linear_maps[f"{prefix}.intermediate.dense"] = (2 * width, width)
        linear_maps[f"{prefix}.output.dense"] = (width, 2 * width)
    for name in norms:
        weights[f"{name}.weight"] = rng.normal(1, 0.1, width)
        weights[f"{name}.bias"] = rng.normal(0, 0.1, width)
    for name, shape in linear_maps.items():
        weights[f"{name}.weight"] = rng.normal(0, shape[1] ** -0.5, shape)
        weights[f"{name}.bias"] = rng.normal(0, 0.1, shape[0])
    single = {name: array.astype(np.float32) for name, array in weights.items()}
    save_file(single, folder / "model.safetensors", {"format": "pt"})
    return folder
