"""Preview and add a corpus, or remove one."""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from discdash.corpus import library
from discdash.corpus.formats.columns import HEADERS, REQUIRED, UnmappedColumns
from discdash.corpus.formats.reader_input import ImportOptions
from discdash.corpus.formats.sources import files_from_uploads
from discdash.corpus.ingest import staging
from discdash.corpus.splits import WSJ_SPLITS, is_wsj
from discdash.errors import DiscdashError
from discdash.jobs import queue
from discdash.progress import Progress
from discdash.ui import context, url
from discdash.ui.data.relations import corpus_colours, relation_html
from discdash.ui.data.report import show_counts, show_report
from discdash.ui.widgets.colours import GREY
from discdash.ui.widgets.confirm import remove_button
from discdash.ui.widgets.jobs import show_failure, watch_jobs
from discdash.ui.widgets.text import counted, literal, show_commands

_ADD = "discdash.corpus.library:add_corpus"
_PREVIEWED_RELATIONS = 3
_AUTOMATIC, _UNUSED = "(by its header)", "(none)"


@dataclass(frozen=True)
class _Source:
    name: str
    identity: str  # differs between two uploads of the same name
    stage: Callable[[ImportOptions, Progress], Path]


def show_library() -> None:
    _show_additions()
    st.subheader("Add a corpus", anchor=False)
    st.markdown(
        "DISRPT, PDTB 2 or 3 and CoNLL-2016 files, or a table (CSV, TSV, xlsx, JSON Lines) with "
        "two arguments and a sense on each row. Put a folder in a zip."
    )
    if source := _choose_source():
        try:
            _show_preview(source)
        except (DiscdashError, OSError) as error:
            st.error(literal(error), icon=":material/error:")
    st.subheader("Stored corpora", anchor=False)
    _show_stored()


def _show_additions() -> None:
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
    written = ""
    if context.paths_allowed():
        written = st.text_input("Or a file, folder or zip on this machine", key="data.path")
    if uploads:
        return _Source(
            uploads[0].name,
            " ".join(upload.file_id for upload in uploads),
            lambda options, progress: staging.staged_files(
                files_from_uploads((each.name, each.getvalue()) for each in uploads),
                options,
                progress,
            ),
        )
    if written := written.strip().strip("\"'"):  # as a file manager copies it
        return _Source(
            written,
            written,
            lambda options, progress: staging.staged_path(
                Path(written).expanduser().resolve(), options, progress
            ),
        )
    return None


def _show_preview(source: _Source) -> None:
    key = f"data.{source.identity}"
    with st.container(horizontal=True):
        suggestion = re.sub(r"[^\w.-]+", "-", Path(source.name).stem)[:64].strip("-._")
        name = st.text_input("Name", suggestion, key=f"{key}.name").strip()
        language = st.text_input(
            "Language", key=f"{key}.language", placeholder="inferred; or a code such as en"
        ).strip()
        split_slot = st.container()
    staged = _stage(source, key, language)
    if staged is None:
        return
    file, columns = staged
    corpus, report = library.inspect_corpus(str(file))
    schemes = {"given": "The files' own, else seeded", "seeded": "Seeded, by document"}
    if is_wsj(corpus.documents):
        schemes |= {scheme: f"WSJ sections: {scheme.capitalize()}" for scheme in WSJ_SPLITS}
    split = split_slot.selectbox(
        "Split", list(schemes), format_func=schemes.__getitem__, key=f"{key}.split"
    )
    if split != "given":
        corpus, _ = library.inspect_corpus(str(staging.with_split(file, split)))

    if st.button("Add this corpus", key="data.add", type="primary", icon=":material/add:"):
        library.check_name(name)
        job = queue.submit_call(
            "add", f"Adding {name}", _ADD, name=name, path=str(file), split=split
        )
        st.session_state["data.awaited"] = (name, job.id)
        st.rerun()
    with st.container(border=True):
        st.subheader("Preview", anchor=False)
        st.caption(
            literal(f"Language: {corpus.language}. Missing syntax is parsed when you add it.")
        )
        for note in corpus.notes:
            st.info(literal(note), icon=":material/info:")
        show_counts(corpus)
        pairs = ((doc, each) for doc in corpus.documents for each in doc.relations if each.senses)
        for _, (document, relation) in zip(range(_PREVIEWED_RELATIONS), pairs, strict=False):
            colour = corpus_colours(corpus).get(relation.sense() or "", GREY)
            st.html(relation_html(document, relation, colour))
        if report:
            show_report(report)
    flags = [f"--column={role}={header}" for role, header in columns.items()]
    flags += [f"--language={language}"] * bool(language) + [f"--split={split}"] * (split != "given")
    show_commands([shlex.join(["discdash", "corpus", "add", name, source.name, *flags])])


def _stage(source: _Source, key: str, language: str) -> tuple[Path, dict[str, str]] | None:
    """The files as a stored corpus, and the columns chosen; `None` while some are yet to choose."""
    header = st.session_state.get(f"{key}.header")
    columns = (
        _choose_columns(header, key, st.session_state.get(f"{key}.unmapped", False))
        if header
        else {}
    )
    bar = st.empty()

    def progress(fraction: float, message: str) -> None:
        bar.progress(fraction, literal(message))

    try:
        file = source.stage(ImportOptions(language, columns), progress)
    except UnmappedColumns as error:
        if not header:
            st.session_state[f"{key}.header"], st.session_state[f"{key}.unmapped"] = (
                error.header,
                True,
            )
            st.rerun()
        st.info(f"Choose a column for: {', '.join(error.missing)}.", icon=":material/table:")
        return None
    finally:
        bar.empty()
    if not header and (report := library.stored_report(file)) and report.header:
        st.session_state[f"{key}.header"] = report.header
        st.rerun()
    return file, columns


def _choose_columns(header: list[str], key: str, expanded: bool) -> dict[str, str]:
    chosen = {}
    with st.expander("Columns", expanded=expanded, icon=":material/table:"):
        slots = [*st.columns(4), *st.columns(4)]
        for slot, role in zip(slots, HEADERS, strict=True):
            options = [_AUTOMATIC, *[_UNUSED] * (role not in REQUIRED), *dict.fromkeys(header)]
            name = slot.selectbox(role.capitalize(), options, key=f"{key}.column.{role}")
            if name != _AUTOMATIC:
                chosen[role] = "" if name == _UNUSED else name
    return chosen


def _remove(name: str) -> None:
    if name in library.corpus_names():  # another tab may have been first
        library.remove_corpus(name)
    if name == context.corpus_name():
        context.switch_corpus(library.default_corpus())


def _show_stored() -> None:
    names = library.corpus_names()
    for name in names:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            about = "ships with discdash" if name == "sample" else _description(name)
            st.markdown(f"**{literal(name)}**: {literal(about)}", width="stretch")
            if name != "sample":
                stays = "Its runs and your own files stay."
                remove_button(name, stays, "data", _remove)
    if "gum" not in names:
        context.show_gum_button()


def _description(name: str) -> str:
    try:
        report = library.import_report(name)
    except DiscdashError as error:  # it must stay removable
        return str(error)
    if report is None:
        return "a stored corpus"
    documents, relations = (counted(report.kept[unit], unit) for unit in ("document", "relation"))
    return f"{documents} and {relations}, read as {report.format}"
