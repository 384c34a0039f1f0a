"""Which UDPipe model serves which language. Nothing here loads a model except adding one."""

import re
import shutil
from pathlib import Path

from ufal import udpipe

from discdash.errors import DiscdashError
from discdash.files.paths import data_dir, home
from discdash.files.storage import atomic

_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*")


def shipped_parser_file() -> Path:
    return data_dir() / "parser" / "english.udpipe"


def jackknife_file() -> Path:
    return data_dir() / "parser" / "jackknife.npz"


def added_parsers() -> dict[str, Path]:
    return {file.stem: file for file in sorted((home() / "parsers").glob("*.udpipe"))}


def parser_file(language: str) -> Path | None:
    added = added_parsers().get(language.lower())
    return added or (shipped_parser_file() if language.lower() == "en" else None)


def required_parser_file(language: str) -> Path:
    file = parser_file(language)
    if file is None:
        raise DiscdashError(
            f"There is no parser for the language {language!r}. Add a UDPipe model with: "
            f"discdash parser add {language} MODEL.udpipe"
        )
    return file


def add_parser(language: str, source: Path) -> None:
    """Keep a copy of a model, once it has shown that it can tokenize, tag and parse."""
    language = language.lower()
    if not _LANGUAGE.fullmatch(language):
        raise DiscdashError(
            f"{language!r} is not a language code. Use the corpus's own, such as en, it or pt-br."
        )
    if not (source := source.expanduser()).is_file():
        raise DiscdashError(
            f"There is no parser model at {source}. Give the path of a .udpipe file."
        )
    model, error = udpipe.Model.load(str(source)), udpipe.ProcessingError()
    if model is not None:
        usual = udpipe.Pipeline.DEFAULT
        udpipe.Pipeline(model, "tokenize", usual, usual, "conllu").process("A test.", error)
    if model is None or error.occurred():
        raise DiscdashError(
            f"{source} is not a UDPipe 1 model that can tokenize, tag and parse. "
            "Use a complete UDPipe model."
        )
    with atomic(home() / "parsers" / f"{language}.udpipe") as temporary:
        shutil.copyfile(source, temporary)


def remove_parser(language: str) -> None:
    file = added_parsers().get(language.lower())
    if file is None:
        raise DiscdashError(
            f"No parser was added for {language!r}. See `discdash parser list` for those that were."
        )
    file.unlink()
