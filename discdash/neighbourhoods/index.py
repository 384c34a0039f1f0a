"""The encoder's state of every word and gap of a corpus, kept as one file for each document."""

import shutil
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import numpy as np
from filelock import FileLock

from discdash.corpus.library import index_path, load_corpus
from discdash.corpus.model import Corpus, Document
from discdash.encoders.weights import fetch_weights
from discdash.errors import DiscdashError
from discdash.files.paths import cache_dir
from discdash.files.storage import atomic, digest_of
from discdash.neighbourhoods import states
from discdash.neighbourhoods.uses import Use, UseKind, implicit_uses, word_uses
from discdash.network.named import SECONDS_PER_WORD_READ
from discdash.progress import Progress, silent, stage

# States are kept as bytes. That also clips the few huge dimensions, which would dominate a cosine.
_STEPS_PER_UNIT = 64
_CONTEXT_SENTENCES = 2


class Index:
    def __init__(self, corpus: Corpus, model: str) -> None:
        self.corpus = corpus
        # Beside the corpus's other derived data, so that it goes when the corpus does.
        self._folder = index_path(Path(corpus.name).name) / "uses" / model
        self._files = {document.id: _file_name(document) for document in corpus.documents}
        self.uses = lru_cache(maxsize=16)(self._uses)

    def missing(self) -> list[Document]:
        """The documents that are yet to be encoded."""
        stored = {file.name for file in self._folder.glob("*.npy")}
        return [x for x in self.corpus.documents if x.forms and self._files[x.id] not in stored]

    def seconds_to_build(self) -> float:
        return sum(len(document.forms) for document in self.missing()) * SECONDS_PER_WORD_READ

    def build(self, progress: Progress = silent) -> None:
        """Encode what is missing. A build that was stopped goes on where it was."""
        if not self.missing():
            return
        fetch_weights(stage(progress, 0, 0))
        with FileLock(cache_dir("locks") / f"uses-{digest_of(str(self._folder))}.lock"):
            for other_model in set(self._folder.parent.glob("*")) - {self._folder}:
                shutil.rmtree(other_model, ignore_errors=True)
            missing = self.missing()
            total, done = sum(len(document.forms) for document in missing), 0
            for document in missing:
                progress(done / total, f"Encoding {self.corpus.name}: {done:,} of {total:,} words")
                file = self._folder / self._files[document.id]
                with atomic(file) as temporary, temporary.open("wb") as stream:
                    np.save(stream, _encoded(document))
                done += len(document.forms)

    def vector(self, use: Use) -> np.ndarray:
        """A use's unit vector. A use from outside the corpus is encoded now, and not stored."""
        document = use.document
        own = self.corpus.by_id.get(document.id)
        if own and own.forms == document.forms and own.sentence_starts == document.sentence_starts:
            return _vector(self._stored(own), use)
        first = max(use.sentence - _CONTEXT_SENTENCES, 0)
        excerpt = Document("", "", document.sentences[first : use.sentence + _CONTEXT_SENTENCES])
        offset = document.sentence_starts[first]
        moved = Use(use.kind, excerpt, (use.span[0] - offset, use.span[1] - offset))
        return _vector(_encoded(excerpt), moved)

    def _uses(self, kind: UseKind, phrase: str) -> tuple[Sequence[Use], np.ndarray]:
        """All uses of a phrase, or all implicit relations of a kind, with their unit vectors."""
        uses: list[Use] = []
        for document in self.corpus.documents:
            uses += word_uses(document, phrase) if kind == "word" else implicit_uses(document, kind)
        vectors = []
        for name, group in groupby(uses, key=lambda use: use.document.id):
            rows = self._stored(self.corpus.by_id[name])
            vectors += [_vector(rows, use) for use in group]
        return uses, np.array(vectors)

    def _stored(self, document: Document) -> np.ndarray:
        file = self._folder / self._files[document.id]
        try:
            return np.asarray(np.load(file, mmap_mode="r"))
        except (OSError, ValueError, EOFError) as error:
            file.unlink(missing_ok=True)
            raise DiscdashError(
                f"The index of {self.corpus.name} was damaged. Ask again to mend it."
            ) from error


def open_index(corpus_name: str = "") -> Index:
    """The index of a corpus, by name or path, whether or not it is built."""
    corpus = load_corpus(corpus_name)
    if corpus.language != "en":
        raise DiscdashError(
            f"Uses are compared by an English encoder, and {corpus.name} is in another language "
            f"({corpus.language})."
        )
    return _index(corpus_name, corpus.digest, index_path(""), states.model_digest())


def build_index(corpus_name: str, progress: Progress = silent) -> None:
    open_index(corpus_name).build(progress)


@lru_cache(maxsize=3)
def _index(corpus_name: str, digest: str, place: Path, model: str) -> Index:
    """`digest` and `place` are only part of the cache's key."""
    return Index(load_corpus(corpus_name), model)


def _file_name(document: Document) -> str:
    return digest_of([(each.forms, sorted(each.glued)) for each in document.sentences]) + ".npy"


def _encoded(document: Document) -> np.ndarray:
    steps = np.rint(states.document_states(document) * _STEPS_PER_UNIT)
    return steps.clip(-127, 127).astype(np.int8)


def _vector(rows: np.ndarray, use: Use) -> np.ndarray:
    if use.kind == "between":
        vector = rows[len(use.document.forms) + use.sentence].astype(np.float32)
    else:
        vector = rows[use.span[0] : use.span[1]].mean(axis=0, dtype=np.float32)
    return vector / max(float(np.linalg.norm(vector)), 1e-6)
