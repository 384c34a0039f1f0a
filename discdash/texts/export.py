"""A corpus as PDTB Annotator standoff, as DISRPT files or as a table, a few texts at a time."""

import json
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import pandas as pd

from discdash.corpus.concordance import in_text_order, row_of
from discdash.corpus.formats.conllu_output import conllu_lines
from discdash.corpus.formats.rels_output import rels_lines
from discdash.corpus.formats.standoff_output import standoff_fields
from discdash.corpus.groups import groups_of
from discdash.corpus.ingest import own_export
from discdash.corpus.language import three_letter_code
from discdash.corpus.model import Corpus, Document
from discdash.corpus.predicted import predicted_by
from discdash.corpus.raw_text import with_plain_line_ends, with_text
from discdash.corpus.serialization import write_in_parts
from discdash.errors import DiscdashError, require_choice
from discdash.files.spreadsheet import safe_csv
from discdash.files.storage import atomic
from discdash.texts.hits import TABLES, write_table

Documents = Callable[[], Iterable[Document]]
"""Each call streams the corpus's documents from the start."""

FORMATS = ("standoff", "disrpt", "table")


def export_corpus(about: Corpus, documents: Documents, output: Path, kind: str = "") -> None:
    """Without a `kind`, a zip is standoff, and a CSV or xlsx file a table."""
    suffix = output.suffix.lower()
    kind = kind or ("table" if suffix in TABLES else "standoff")
    require_choice("format", kind, FORMATS)
    if suffix != ".zip" and not (kind == "table" and suffix in TABLES):
        allowed = ".zip, .csv or .xlsx" if kind == "table" else ".zip"
        raise DiscdashError(f"{output}: the format {kind} needs a file that ends in {allowed}.")
    with atomic(output) as temporary, temporary.open("wb") as stream:
        if suffix in TABLES:
            _write_table(about, documents, stream, suffix)
            return
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("README.txt", _readme(about, kind))
            if kind == "table":
                with archive.open("relations.csv", "w", force_zip64=True) as table:
                    _write_table(about, documents, table, ".csv")
                return
            with TemporaryDirectory() as folder:
                write = _write_standoff if kind == "standoff" else _write_disrpt
                write(about, documents(), archive, Path(folder))


def _readme(about: Corpus, kind: str) -> str:
    layout = (
        f"In the PDTB Annotator, choose {own_export.RAW} as the raw root and "
        f"{own_export.ANNOTATION} as the annotation root. Leave the other files as they are: "
        "with them, `discdash corpus add NAME FOLDER` reads your changes back and loses nothing."
    )
    lines = ["A corpus from discdash.", layout if kind == "standoff" else "", *about.notes]
    return "\n\n".join(filter(None, lines)) + "\n"


def _write_table(about: Corpus, documents: Documents, stream: IO[bytes], suffix: str) -> None:
    columns = dict.fromkeys(name for document in documents() for name in document.columns)
    rows = (row_of(hit) for document in documents() for hit in in_text_order(document))
    write_table(about, columns, rows, stream, suffix)


def _file_name(written: str) -> str:
    """An ASCII name that every system unpacks unchanged."""
    plain = unicodedata.normalize("NFKD", written).encode("ascii", "ignore").decode()
    return re.sub(r"[^\w.-]+", "_", plain).strip("._")[:80] or "text"


def _write_standoff(
    about: Corpus, documents: Iterable[Document], archive: zipfile.ZipFile, scratch: Path
) -> None:
    """The Annotator expects each text in a subfolder, which here is its group."""
    taken: dict[str, str] = {}
    rows = []

    def written() -> Iterator[Document]:
        for document in documents:
            stem = name = _file_name(document.id.removeprefix(f"{document.genre}/"))
            numbers = count(len(taken))
            while name.lower() in taken:  # other readers know a text by its file's name alone
                name = f"{stem}-{next(numbers)}"
            path = taken[name.lower()] = f"{_file_name(document.genre or '00').lower()}/{name}.txt"
            plain = with_plain_line_ends(with_text(document))
            lines = ("|".join(standoff_fields(plain, each)) + "\n" for each in document.relations)
            archive.writestr(f"{own_export.RAW}/{path}", own_export.raw_bytes(plain))
            archive.writestr(
                f"{own_export.ANNOTATION}/{path}", "".join(lines).encode(errors="replace")
            )
            rows.append({**groups_of(document), "file": path, "document": document.id})
            yield document

    write_in_parts(written(), scratch / own_export.LAYERS, about, lambda: None)
    archive.write(scratch / own_export.LAYERS, own_export.LAYERS, zipfile.ZIP_STORED)
    manifest = {"format": own_export.FORMAT, "version": own_export.VERSION}
    archive.writestr(own_export.MANIFEST, json.dumps(manifest | {"files": [*taken.values()]}))
    archive.writestr("texts.csv", safe_csv(pd.DataFrame(rows)).encode("utf-8-sig", "replace"))


def _write_disrpt(
    about: Corpus, documents: Iterable[Document], archive: zipfile.ZipFile, scratch: Path
) -> None:
    name = _file_name(Path(about.name).name).replace(".", "-").replace("_", "-")
    prefix = f"{three_letter_code(about.language)}.pdtb.{name}"
    with ExitStack() as stack:
        streams: dict[str, IO[str]] = {}
        for document in documents:
            is_predicted = any(each.origin == "predicted" for each in document.relations)
            header, *rows = _rels(document)
            parts = {
                "conllu": conllu_lines(document, predicted_by(about) if is_predicted else ""),
                "rels": rows,
            }
            for suffix, lines in parts.items():
                if (file := f"{prefix}_{_file_name(document.split)}.{suffix}") not in streams:
                    streams[file] = stack.enter_context(
                        (scratch / file).open("w", encoding="utf-8", errors="replace", newline="")
                    )
                    if suffix == "rels":
                        streams[file].write(f"{header}\n")
                streams[file].writelines(f"{line}\n" for line in lines)
    for file in sorted(streams):
        archive.write(scratch / file, file)


def _rels(document: Document) -> Iterator[str]:
    """The header, and a row for each relation that has a sense."""
    found = (each for each in document.relations if each.senses)
    return rels_lines((document, each, each.sense(2) or each.senses[0]) for each in found)
