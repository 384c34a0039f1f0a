"""A whole parser on a tiny random encoder, which trains in seconds."""

import pytest
from encoder_support import write_tiny_roberta

from discdash.corpus.library import corpus_names, load_corpus, stored_path
from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.files.paths import home


def tiny_parser_settings():
    """On the corpus "tiny": three texts of the sample to train on, one for dev, two for test."""
    pytest.importorskip("torch", reason="needs the encoders extra")
    encoder = home() / "tiny-roberta"
    if "tiny" not in corpus_names():
        sample = load_corpus("sample")
        documents = [*sample.split("train")[:3], sample.split("dev")[0], *sample.split("test")[:2]]
        write_tiny_roberta(encoder)
        write_corpus(make_corpus("tiny", documents), stored_path("tiny"))
    return {"corpus": "tiny", "start": str(encoder), "epochs": 2}
