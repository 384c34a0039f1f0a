"""Raw texts become a stored corpus, one text in memory at a time.

Each analysis is put aside as soon as it is made, so work that is cut short goes on from there.
"""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from discdash.corpus import library
from discdash.corpus.formats.sources import files_at
from discdash.corpus.ingest.staging import copy_stored
from discdash.corpus.model import Corpus, Document
from discdash.corpus.predicted import predicted_note
from discdash.corpus.report import ImportReport, Place
from discdash.corpus.serialization import (
    is_whole,
    read_documents,
    read_header,
    write_corpus,
    write_in_parts,
)
from discdash.corpus.splits import SCHEMES, apply_scheme, split_name
from discdash.encoders.encodings import transient
from discdash.errors import DiscdashError, require_choice
from discdash.files.decoding import codec_name
from discdash.files.paths import cache_dir
from discdash.files.storage import digest_of
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.credit import credit_for
from discdash.pipeline.shipped import ACCURATE
from discdash.pipeline.tiers import load_analyzer
from discdash.progress import Progress, silent, stage
from discdash.reading.files import SUFFIXES
from discdash.runs.dependencies import loss_of_corpus
from discdash.syntax.sentence import Sentence
from discdash.texts.folders import Folder, TextFile, discard_upload, folder_at
from discdash.texts.group_table import columns_from

FORMAT = "raw texts"
_KINDS = ", ".join(filter(None, SUFFIXES))
_SYNTAX_NOTE = "Tags and trees are the parser's, not gold."


@dataclass(frozen=True)
class _Text:
    id: str
    content: str  # a digest of the text
    group: str
    columns: Mapping[str, str] = field(default_factory=dict)
    split: str = ""


@dataclass(frozen=True)
class _Shelf:
    """One analyzer's analyses, each in a file under its text's digest."""

    folder: Path

    def has(self, content: str) -> bool:
        return is_whole(self.folder / content)

    def put(self, document: Document) -> str:
        content = digest_of(document.text)
        write_corpus(Corpus("", "", (document,)), self.folder / content)
        return content

    def take(self, content: str) -> Document:
        [document] = read_documents(self.folder / content)
        return document


def stored_models(name: str) -> dict[str, Any] | None:
    """The models that analysed a corpus of raw texts; `None` for any other name."""
    return read_header(library.stored_path(name)).get("models") if _is_stored(name) else None


def _is_stored(name: str) -> bool:
    return name in library.corpus_names()


def discard_unfinished(name: str, path: str = "", groups: str = "") -> None:
    """Delete the analyses that were put aside, and the files if they were uploaded."""
    library.check_name(name)
    shutil.rmtree(cache_dir("texts") / name, ignore_errors=True)
    discard_upload(Path(path))
    discard_upload(Path(groups).parent)


def add_texts(
    name: str,
    path: str = "",
    *,
    groups: str = "",
    existing: str = "",
    encoding: str = "",
    split: str = "given",
    encoder: bool | None = None,
    runs: Sequence[str] = (),
    parser: str = "",
    progress: Progress = silent,
) -> str | None:
    """Analyse the texts at `path`, and store them under `name`. An error changes no corpus.

    Where that corpus has other texts, `existing` says whether to `append` to them or `replace`
    them. All of its texts are analysed by the same models: those given, or else its own.
    Gives the name under which its earlier state stays, if runs need that.
    """
    library.check_name(name)
    require_choice("split", split, SCHEMES)
    encoding = encoding and codec_name(encoding)
    folder = folder_at(Path(path).expanduser()) if path else Folder()
    if path and not folder.texts:
        raise DiscdashError(f"There is no text in {path}. Give files that end in {_KINDS}.")
    if groups:
        folder = replace(folder, tables=files_at(Path(groups).expanduser())[:1])
    progress(0, f"Waiting for any other work on {name}")
    with FileLock(cache_dir("locks") / f"texts-{name}.lock"):
        progress(0, "Loading the models")
        if not (earlier := stored_models(name)):
            library.require_free_name(name)
        elif encoder is None and not (runs or parser):
            encoder, runs, parser = earlier["encoder"], earlier["runs"], earlier["parser"]
        analyzer = load_analyzer(runs, parser or None, encoder, stage(progress, 0, 0.02))
        models = {
            "encoder": analyzer.tier == ACCURATE,
            "runs": [run.id for run in analyzer.runs],
            "parser": parser and str(Path(parser).resolve()),
        }
        work = _Work(name, analyzer, encoding, stage(progress, 0.02, 0.98))
        texts = work.analyse(folder, existing, insist_on_table=bool(groups))
        progress(0.98, "Storing the corpus")
        kept_as = work.store(texts, split, models)
        discard_unfinished(name, path, groups)
    return kept_as


class _Work:
    def __init__(self, name: str, analyzer: Analyzer, encoding: str, progress: Progress) -> None:
        self.name, self.analyzer, self.encoding, self.progress = name, analyzer, encoding, progress
        self.report = ImportReport(FORMAT)
        self.note = predicted_note(credit_for(analyzer.description, analyzer.tier))
        # The note holds the scores, which tell one release's models from another's.
        self.identity = digest_of([analyzer.identity, self.note])
        self.folder = cache_dir("texts") / name
        self.shelf = self.earlier_shelf = _Shelf(self.folder / self.identity)

    def analyse(self, folder: Folder, existing: str, insist_on_table: bool) -> list[_Text]:
        stored = self._unpack_stored()
        if stored and not existing:
            self._require_all(stored, folder)
        kept = stored if existing == "append" else []
        ids = list(dict.fromkeys([x.id for x in kept] + [x.id for x in folder.texts]))
        columns = columns_from(folder.tables, ids, self.report, insist_on_table)
        for file in folder.others:
            self._pass_over(file.name, f"Only files that end in {_KINDS} are read.")
        steps, texts = len(kept) + len(folder.texts), {each.id: each for each in kept}
        before = {each.id: each.columns for each in stored}

        def step(done: int, identifier: str) -> Progress:
            prefix = f"Text {done + 1:,} of {steps:,}, {identifier}: "
            return stage(self.progress, done / steps, (done + 1) / steps, prefix)

        for done, text in enumerate(kept):
            self._analyse_again(text.content, step(done, text.id))
        for done, each in enumerate(folder.texts, len(kept)):
            if content := self._analyse(each, step(done, each.id)):
                identifier, number = each.id, 1
                while identifier in texts and texts[identifier].content != content:
                    identifier = f"{each.id} ({(number := number + 1)})"
                fresh = _Text(identifier, content, each.group, before.get(identifier, {}))
                texts.setdefault(identifier, fresh)
                if identifier != each.id and each.id in columns:
                    columns[identifier] = columns.pop(each.id)
        if not texts:
            causes = " ".join(f"{each.file}: {each.reason}" for each in self.report.skips[:3])
            raise DiscdashError(f"None of the files could be analysed. {causes}")
        if kept and (report := library.import_report(self.name)):
            given = {file.name for file in (*folder.others, *(x.file for x in folder.texts))}
            for skip in (each for each in report.skips if each.file not in given):
                self._pass_over(skip.file, skip.reason)
        return [_with_columns(text, columns.get(text.id)) for _, text in sorted(texts.items())]

    def _unpack_stored(self) -> list[_Text]:
        if not (models := stored_models(self.name)):
            return []
        self.earlier_shelf = _Shelf(self.folder / models["identity"])
        return [
            _Text(each.id, self.earlier_shelf.put(each), each.genre, each.columns)
            for each in read_documents(library.stored_path(self.name))
        ]

    def _require_all(self, stored: Sequence[_Text], folder: Folder) -> None:
        present = set()
        for each in folder.texts:
            try:
                present.add(digest_of(each.read(self.encoding).text))
            except DiscdashError:
                continue  # reported when its turn comes
        if lost := [text.id for text in stored if text.content not in present]:
            raise DiscdashError(
                f"Another corpus is already called {self.name!r}, and {len(lost):,} of its texts, "
                f"such as {lost[0]}, are not among these or have changed. Choose another name, or "
                "give --append to add to its texts, or --replace to store these in their place."
            )

    def _analyse(self, text: TextFile, progress: Progress) -> str | None:
        """The text's digest, once its analysis is on the shelf."""
        name = text.file.name
        try:
            source = text.read(self.encoding)
            is_done = self.shelf.has(content := digest_of(source.text))
            document = None if is_done else self.analyzer.analyze(source, name, progress).document
        except DiscdashError as error:
            self._pass_over(name, str(error).replace(name, "The file", 1))
            return None
        for note in source.notes:
            self.report.warn(note if name in note else f"{name}: {note}")
        progress(1, "analysed")
        return self.shelf.put(document) if document else content

    @transient()
    def _analyse_again(self, content: str, progress: Progress) -> None:
        if self.shelf.has(content):
            return
        earlier = self.earlier_shelf.take(content)
        words = tuple(Sentence(each.forms, glued=each.glued) for each in earlier.sentences)
        bare = replace(earlier, sentences=words, relations=(), connectives=(), verdicts=())
        self.shelf.put(self.analyzer.annotate(bare, progress))

    def _pass_over(self, file: str, reason: str) -> None:
        self.report.read["document"] += 1
        self.report.skip(reason, Place(file), "document")

    def store(self, texts: Sequence[_Text], split: str, models: Mapping[str, Any]) -> str | None:
        placed, split_note = apply_scheme([Document(x.id, x.split, ()) for x in texts], split)
        first_with: dict[str, str] = {}
        for text in texts:
            if (twin := first_with.setdefault(text.content, text.id)) != text.id:
                self.report.flaw(
                    "Copies of another text, which count twice", f"{text.id} of {twin}"
                )
        self.report.warn_of_flaws()

        def documents() -> Iterator[Document]:
            for text, place in zip(texts, placed, strict=True):
                document = replace(self.shelf.take(text.content), id=text.id, split=place.split)
                self.report.keep(len(document.relations))
                yield replace(document, genre=text.group, columns=text.columns)

        notes = tuple(filter(None, (self.note, _SYNTAX_NOTE, split_note)))
        about = Corpus("", "", (), self.analyzer.language, notes, self.report.by_reason())
        finished, models = self.folder / "corpus", {**models, "identity": self.identity}
        write_in_parts(documents(), finished, about, self.report.to_json, models=models)
        kept_as = self._make_way_for(read_header(finished)["digest"])
        copy_stored(finished, library.stored_path(self.name))
        return kept_as

    def _make_way_for(self, digest: str) -> str | None:
        """Runs find their corpus by its content, so the state that they need stays, renamed."""
        if not stored_models(self.name):
            library.require_free_name(self.name)  # another process has had time to take it
            return None
        before = library.corpus_digest(self.name)
        if before == digest or not loss_of_corpus(self.name).runs:
            return None
        kept_as = f"{self.name[:50]}-{before[:6]}"
        copy_stored(library.stored_path(self.name), library.stored_path(kept_as))
        return kept_as


def _with_columns(text: _Text, columns: Mapping[str, str] | None) -> _Text:
    """A column called group or genre takes the subfolders' place, and one called split splits."""
    group, split, others = text.group, "", {}
    for name, value in {**text.columns, **(columns or {})}.items():
        if name.casefold() in ("group", "genre"):
            group = value
        else:
            others[name] = value
            split = split_name(value) if name.casefold() == "split" else split
    return replace(text, group=group, columns=others, split=split)
