"""A corpus with the parser's syntax in place of its own, on the same words."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from discdash.corpus.model import Corpus, Document
from discdash.corpus.serialization import is_whole, read_corpus, write_corpus
from discdash.files.paths import cache_dir
from discdash.files.storage import digest_of, file_digest
from discdash.progress import Progress, silent
from discdash.syntax import constituents
from discdash.syntax.jackknife import read_jackknife, sentence_key
from discdash.syntax.parser_files import jackknife_file, required_parser_file, shipped_parser_file
from discdash.syntax.sentence import Sentence

if TYPE_CHECKING:
    from discdash.syntax.parser import Parser


def _files(language: str) -> list[Path]:
    """The model, then the held-out parses if it is the shipped one."""
    model = required_parser_file(language)
    return [model, jackknife_file()] if model == shipped_parser_file() else [model]


@lru_cache
def _content_digest(file: Path, modified: int) -> str:
    return file_digest(file)


def predicted_syntax_digest(language: str) -> str:
    """Changes whenever the parser or the conversion to constituents does."""
    digests = [_content_digest(file, file.stat().st_mtime_ns) for file in _files(language)]
    return digest_of([digests, constituents.VERSION])


def with_predicted_syntax(corpus: Corpus, progress: Progress = silent) -> Corpus:
    """The same name, digest, words and relations. Parsed once, then read from the cache."""
    name = f"{corpus.digest}-{predicted_syntax_digest(corpus.language)}.json.gz"
    cached = cache_dir("parses") / name
    if not is_whole(cached):
        with FileLock(cached.with_suffix(".lock")):
            if not is_whole(cached):
                write_corpus(replace(corpus, documents=_parse_all(corpus, progress)), cached)
    # The digest leaves out the optional layers, so the cached copy may lack them.
    pairs = zip(corpus.documents, _read_documents(cached), strict=True)
    documents = tuple(replace(own, sentences=parsed.sentences) for own, parsed in pairs)
    return replace(corpus, documents=documents)


@lru_cache(maxsize=2)
def _read_documents(cached: Path) -> tuple[Document, ...]:
    return read_corpus(cached, cached.name).documents


def _parse_all(corpus: Corpus, progress: Progress) -> tuple[Document, ...]:
    from discdash.syntax.parser import load_parser

    model, *jackknife = _files(corpus.language)
    parser, held_out = load_parser(model), read_jackknife(jackknife[0]) if jackknife else {}
    parsed = []
    for done, document in enumerate(corpus.documents):
        progress(done / len(corpus.documents), f"Parsing {corpus.name}")
        parsed.append(parse_document(document, parser, held_out))
    return tuple(parsed)


def parse_document(
    document: Document, parser: "Parser", held_out: Mapping[int, dict[str, Any]]
) -> Document:
    """Parse a document, unless the parser was trained on it: then `held_out` has its parses."""
    known = [held_out.get(sentence_key(each.forms)) for each in document.sentences]
    # Any document may share a "Thank you." with the training text.
    was_trained_on = 2 * sum(layers is not None for layers in known) > len(known)

    def parse(sentence: Sentence, layers: dict[str, Any] | None) -> Sentence:
        if was_trained_on and layers:
            lemmas = sentence.lemmas or parser.lemmas(sentence.forms)
            return constituents.with_brackets(replace(sentence, lemmas=lemmas, **layers))
        return replace(parser.parse_tokens([sentence.forms])[0], glued=sentence.glued)

    return replace(document, sentences=tuple(map(parse, document.sentences, known)))
