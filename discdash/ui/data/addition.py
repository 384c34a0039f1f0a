"""Preview a corpus and add it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from discdash.corpus import library
from discdash.corpus.formats.columns import UnmappedColumns
from discdash.corpus.formats.options import ImportOptions
from discdash.corpus.formats.sources import files_from_uploads
from discdash.corpus.ingest import staging
from discdash.corpus.ingest.completion import has_gaps
from discdash.corpus.model import Corpus
from discdash.corpus.splits import WSJ_SPLITS, is_wsj
from discdash.errors import DiscdashError
from discdash.files.shell import shell_line
from discdash.jobs import queue
from discdash.progress import Progress
from discdash.syntax.parser_files import parser_file
from discdash.ui import context, url
from discdash.ui.data.names import name_from, name_obstacle
from discdash.ui.data.read_options import chosen_options, flags_for, show_options
from discdash.ui.data.relations import corpus_colours, relation_html
from discdash.ui.data.report import show_counts, show_report
from discdash.ui.widgets.colours import GREY
from discdash.ui.widgets.controls import path_input
from discdash.ui.widgets.jobs import show_failure, watch_jobs
from discdash.ui.widgets.text import literal, show_commands, show_error

_ADD = "discdash.corpus.library:add_corpus"
_PREVIEWED_RELATIONS = 3


@dataclass(frozen=True)
class _Source:
    """Uploaded files, or else `name` is a path on this machine."""

    name: str
    identity: str  # differs between two uploads of the same name
    uploads: Sequence[UploadedFile] = ()

    def stage(self, options: ImportOptions, progress: Progress) -> Path:
        if not self.uploads:
            return staging.staged_path(Path(self.name).expanduser().resolve(), options, progress)
        files = files_from_uploads((each.name, each.getvalue()) for each in self.uploads)
        return staging.staged_files(files, options, progress)


def show_addition() -> None:
    _show_jobs()
    st.subheader("Add a corpus", anchor=False)
    st.markdown(
        "DISRPT, PDTB 2 or 3 and CoNLL-2016 files, or a table (CSV, TSV, xlsx, JSON Lines) with "
        "two arguments and a sense on each row. Put a folder in a zip or a tar."
    )
    url.link("texts", "For raw texts with no annotation, go to Add texts", ":material/note_add:")
    if source := _choose_source():
        try:
            _show_preview(source)
        except (DiscdashError, OSError) as error:
            show_error(error)


def _show_jobs() -> None:
    """The jobs under way. When this visitor's own is done, open the new corpus."""
    additions = [job for job in queue.list_jobs() if job.function == _ADD]
    if active := [job.id for job in additions if job.active]:
        watch_jobs(active, "data.additions")
    name, awaited = st.session_state.get("data.awaited", ("", ""))
    job = next((job for job in additions if job.id == awaited), None)
    if job and job.state == "failed":
        show_failure(job)
    elif not job and name in library.corpus_names():
        del st.session_state["data.awaited"]
        context.switch_corpus(name)
        url.write("view", "overview")
        st.rerun()


def _choose_source() -> _Source | None:
    uploads = st.file_uploader("Files", accept_multiple_files=True, key="data.files")
    written = path_input("Or a file, folder or archive on this machine", "data.path")
    if uploads:
        return _Source(uploads[0].name, " ".join(each.file_id for each in uploads), uploads)
    return _Source(written, written) if written else None


def _show_preview(source: _Source) -> None:
    key = f"data.{source.identity}"
    with st.container(horizontal=True):
        suggestion = name_from(Path(source.name).stem)
        name = st.text_input("Name", suggestion, key=f"{key}.name").strip()
        language = st.text_input(
            "Language", key=f"{key}.language", placeholder="inferred; or a code such as en"
        ).strip()
        split_slot = st.container()
    options = chosen_options(key, language)
    if (file := _stage(source, key, options)) is None:
        return
    corpus, report = library.inspect_corpus(str(file))
    schemes = {"given": "The files' own, else seeded", "seeded": "Seeded, by document"}
    if is_wsj(corpus.documents):
        schemes |= {scheme: f"WSJ sections: {scheme.capitalize()}" for scheme in WSJ_SPLITS}
    split = split_slot.selectbox(
        "Split", list(schemes), format_func=schemes.__getitem__, key=f"{key}.split"
    )
    if split != "given":
        corpus, _ = library.inspect_corpus(str(staging.with_split(file, split)))

    is_under_way = _is_being_added(name)
    obstacle = None if is_under_way else name_obstacle(name)
    if obstacle:
        show_error(obstacle)
    blocked = is_under_way or bool(obstacle)
    label = "Being added" if is_under_way else "Add this corpus"
    clicked = st.button(label, "data.add", type="primary", icon=":material/add:", disabled=blocked)
    if clicked and not blocked:
        job = queue.submit_call(
            "add", f"Adding {name}", _ADD, name=name, path=str(file), split=split
        )
        st.session_state["data.awaited"] = (name, job.id)
        st.rerun()
    with st.container(border=True):
        st.subheader("Preview", anchor=False)
        st.caption(literal(f"Language: {corpus.language}. {_syntax_outlook(corpus)}"))
        for note in corpus.notes:
            st.info(literal(note), icon=":material/info:")
        show_counts(corpus)
        pairs = ((doc, each) for doc in corpus.documents for each in doc.relations if each.senses)
        for document, relation in islice(pairs, _PREVIEWED_RELATIONS):
            colour = corpus_colours(corpus).get(relation.sense() or "", GREY)
            st.html(relation_html(document, relation, colour))
        if report:
            show_report(report)
    flags = flags_for(options)
    if split != "given":
        flags.append(f"--split={split}")
    show_commands([shell_line(["discdash", "corpus", "add", name, source.name, *flags])])


def _is_being_added(name: str) -> bool:
    jobs = (job for job in queue.list_jobs() if job.function == _ADD and job.active)
    return any(job.arguments["name"].casefold() == name.casefold() for job in jobs)


def _syntax_outlook(corpus: Corpus) -> str:
    if not has_gaps(corpus):
        return "The files have their own syntax."
    if parser_file(corpus.language):
        return "Missing syntax is parsed when you add it."
    return "There is no parser for it, so the syntax that the files lack stays missing."


def _stage(source: _Source, key: str, options: ImportOptions) -> Path | None:
    """Read the files into a temporary corpus, with menus for the options. `None` until it reads."""
    menus, bar = st.container(), st.empty()
    file = table = None
    missing: Sequence[str] = ()

    def progress(fraction: float, message: str) -> None:
        bar.progress(fraction, literal(message))

    try:
        file = source.stage(options, progress)
        report = library.stored_report(file)
        table = report.tables[0] if report and report.tables else None
        bar.empty()
    except UnmappedColumns as error:
        table, missing = error.layout, error.missing
        wanted = f"Choose a column for: {', '.join(missing)}."
        cause = "" if error.cause.startswith("no column") else f"{table.file}: {error.cause}. "
        bar.info(literal(cause + wanted), icon=":material/table:")
    except (DiscdashError, OSError) as error:
        bar.error(literal(error), icon=":material/error:")
    has_choices = options != ImportOptions(options.language)
    with menus:
        show_options(key, table, missing, expanded=file is None or has_choices)
    return file
