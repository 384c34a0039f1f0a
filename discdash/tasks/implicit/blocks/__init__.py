"""A model's features come in blocks: the representations', then the extra templates'."""

from collections.abc import Sequence
from typing import Any

from discdash.encoders.frozen import load_encoder
from discdash.representations.base import Embedding
from discdash.representations.library import load_representation
from discdash.tasks.implicit.blocks.base import FeatureBlock
from discdash.tasks.implicit.blocks.cloze import CLOZE_PARTS, ClozeBlock
from discdash.tasks.implicit.blocks.counts import CountBlock
from discdash.tasks.implicit.blocks.extras import TemplateBlock
from discdash.tasks.implicit.blocks.vectors import ContextBlock, EmbeddingBlock
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.settings import Lexical


def make_blocks(
    config: ImplicitConfig, states: Sequence[dict[str, Any]] = ()
) -> list[FeatureBlock]:
    """Blocks with their stored states, or blocks that have yet to see training data."""
    stored = iter(states)
    blocks: list[FeatureBlock] = []
    for lexical in config.lexicals:
        if lexical.representation == "cloze":
            encoder = load_encoder(config.encoder)
            blocks += [ClozeBlock(encoder, part, next(stored, {})) for part in CLOZE_PARTS]
        else:
            blocks.append(_lexical_block(config, lexical, next(stored, {})))
    if config.extra:
        blocks.append(TemplateBlock(config.extra, next(stored, {})))
    return blocks


def _lexical_block(config: ImplicitConfig, lexical: Lexical, state: dict[str, Any]) -> FeatureBlock:
    sides = {"both": (0, 1), "arg1": (0,), "arg2": (1,)}[config.arguments]
    if len(sides) == 1:
        # There are no word pairs to sum over, and the other argument's length must not show.
        scaled = lexical.normalization.endswith("l2")
        lexical = lexical._replace(normalization="segment-l2" if scaled else "segment")
    match lexical.representation:
        case "onehot":
            return CountBlock(lexical, sides, None, state)
        case "encoder":
            return ContextBlock(lexical, sides, load_encoder(config.encoder), state)
    representation = load_representation(lexical.representation)
    if isinstance(representation, Embedding):
        return EmbeddingBlock(lexical, sides, representation, state)
    return CountBlock(lexical, sides, representation, state)
