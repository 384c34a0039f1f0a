"""The models that come with discdash, as `discdash build models` wrote them."""

from functools import cache
from pathlib import Path
from typing import Any

from discdash.files.paths import data_dir
from discdash.files.storage import read_json
from discdash.pipeline.explicit_senses import SenseModel
from discdash.representations import encoders
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.connectives.model import ConnectiveModel
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.model import ImplicitModel

FRAMEWORKS = ("ptb", "ud")
CONFIGS = "configs.json"
SCORES = "scores.json"
SENSES = "explicit-senses.npz"
USUAL = "dev_shares"  # in a shipped implicit model's `chosen`: how common each outcome is


def models_dir() -> Path:
    return data_dir() / "models"


def model_name(task: str, encoder: bool) -> str:
    return f"{task}-encoder" if encoder else task


def encoder_obstacle(may_download: bool = False) -> str | None:
    """Why the encoder's variants cannot run here, if they cannot."""
    if reason := encoders.missing_reason():
        return reason
    if model_name("implicit", encoder=True) not in read_json(models_dir() / CONFIGS):
        return "These models were built without the encoder. Run: discdash build models"
    if may_download or encoders.is_at_hand(encoders.DEFAULT_ENCODER):
        return None
    return (
        f"The weights of {encoders.DEFAULT_ENCODER} are not on this machine. To fetch them, "
        "run once: discdash analyze --encoder FILE"
    )


def shipped_scores() -> dict[str, Any]:
    parser = read_json(data_dir() / "parser" / SCORES)
    return {"parser": parser, **read_json(models_dir() / SCORES)}


@cache
def connective_model(framework: str, encoder: bool) -> ConnectiveModel:
    name = model_name(f"connectives-{framework}", encoder)
    config = ConnectiveConfig(**read_json(models_dir() / CONFIGS)[name])
    return ConnectiveModel.load(models_dir(), config, f"{name}.npz")


@cache
def implicit_model(encoder: bool) -> ImplicitModel:
    name = model_name("implicit", encoder)
    config = ImplicitConfig(**read_json(models_dir() / CONFIGS)[name])
    return ImplicitModel.load(models_dir(), config, f"{name}.npz")


@cache
def sense_model() -> SenseModel:
    return SenseModel.load(models_dir() / SENSES)
