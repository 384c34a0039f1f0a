"""The name of a corpus that is about to be added."""

import re

from discdash.corpus import library
from discdash.errors import DiscdashError
from discdash.texts.adding import stored_models


def name_from(title: str) -> str:
    return re.sub(r"[^\w.-]+", "-", title)[:64].strip("-._")


def name_obstacle(name: str, for_texts: bool = False) -> str | None:
    """Why the name cannot be used. Raw texts may also join a stored corpus of raw texts."""
    try:
        if not (for_texts and stored_models(name)):
            library.require_free_name(name)
    except DiscdashError as error:
        return str(error).partition(": discdash")[0].rstrip(".") + "."  # without the command
    return None
