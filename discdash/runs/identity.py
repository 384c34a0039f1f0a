"""A run is identified by its settings, the content of its inputs and the method's version."""

from dataclasses import replace

from discdash.corpus.library import corpus_digest, load_corpus
from discdash.corpus.parses import predicted_syntax_digest
from discdash.files.storage import digest_of, file_digest
from discdash.network.lexicon import own_lexicon_file
from discdash.runs.config import changed_settings
from discdash.tasks.config import Config


def run_id(config: Config) -> str:
    config = config.canonical()
    # Defaults are left out, so that a setting added later keeps existing runs' ids.
    identity = changed_settings(config) | config.resources() | _corpus_identity(config)
    if config.also:
        others = (_corpus_identity(replace(config, corpus=name)) for name in config.also)
        identity["also"] = sorted(map(digest_of, others))
    if config.uses_network and own_lexicon_file().is_file():
        identity["signals"] = file_digest(own_lexicon_file())
    return digest_of([config.task, config.method_version, identity])


def _corpus_identity(config: Config) -> dict[str, str]:
    identity = {"corpus": corpus_digest(config.corpus)}
    if layers := config.layers_digest():
        identity["layers"] = layers
    if config.uses_parser:
        identity["parser"] = predicted_syntax_digest(load_corpus(config.corpus).language)
    return identity
