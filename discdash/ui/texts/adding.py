"""Choose raw texts, see how they will be grouped, and have them analysed."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import streamlit as st

from discdash.corpus import library
from discdash.corpus.formats.sources import SourceFile, files_from_uploads
from discdash.corpus.groups import NO_GROUP
from discdash.corpus.report import ImportReport
from discdash.corpus.serialization import read_about
from discdash.encoders import weights
from discdash.errors import DiscdashError
from discdash.files.decoding import ENCODINGS, encoding_label
from discdash.files.shell import shell_line
from discdash.pipeline.reliability import how_often_right
from discdash.pipeline.shipped import ACCURATE, LIGHT
from discdash.texts.adding import stored_models
from discdash.texts.folders import Folder, folder_at, folder_of, keep_for_job, uploaded_files
from discdash.texts.group_table import columns_from
from discdash.ui import context, url
from discdash.ui.data.report import show_report
from discdash.ui.texts import jobs
from discdash.ui.widgets.predicted import show_predicted
from discdash.ui.widgets.text import counted, literal, show_commands

_MOST_NAMED = 12


@dataclass(frozen=True)
class _Chosen:
    title: str
    folder: Folder
    path: str = ""  # on this machine, or else there are
    uploads: Sequence[SourceFile] = ()
    table: Sequence[SourceFile] = ()


def show_adding() -> None:
    under_way = jobs.text_jobs()
    jobs.show_jobs(under_way)
    name, awaited = st.session_state.get("texts.awaited", ("", ""))
    if awaited and all(job.id != awaited for job in under_way):
        del st.session_state["texts.awaited"]
        if name in library.corpus_names():
            context.switch_corpus(name)
            st.rerun()
    if problem := st.session_state.pop("texts.problem", None):
        st.error(literal(problem), icon=":material/error:")
    busy = {job.arguments["name"].casefold() for job in under_way if job.active}
    current = context.corpus_name()
    if (models := stored_models(current)) and current.casefold() not in busy:
        _show_stored(current, models["encoder"])
        st.subheader("More texts", anchor=False)
    try:
        # Another key gives an empty form.
        _show_form(f"texts.{st.session_state.get('texts.form', 0)}", busy)
    except (DiscdashError, OSError) as error:
        st.error(literal(error), icon=":material/error:")


def _show_stored(name: str, is_accurate: bool) -> None:
    report = library.import_report(name) or ImportReport()
    texts = counted(report.kept["document"], "text")
    relations = counted(report.kept["relation"], "relation")
    with st.container(border=True):
        st.markdown(f"**{literal(name)}** is ready: {texts} and {relations}.")
        show_predicted(read_about(library.stored_path(name), name))
        with st.container(horizontal=True, vertical_alignment="center"):
            url.link("rates", "Compare rates", ":material/bar_chart:")
            url.link("search", "Search them", ":material/manage_search:")
            url.link("correct", "Correct them", ":material/rule:")
            st.button(
                f"Analyse again with the {_tier_name(not is_accurate)}",
                "texts.again",
                help="Your corrections stay.",
                on_click=_start,
                args=(name,),
                kwargs={"existing": "append", "encoder": not is_accurate},
            )
        if skipped := [each.file for each in report.skips]:
            st.warning(literal(f"Passed over: {_listed(skipped)}."), icon=":material/warning:")
        if report.skips or report.warnings:
            with st.expander("The reasons" if skipped else "Notes on the files"):
                show_report(report)


def _tier_name(is_accurate: bool) -> str:
    download = f" (downloads {weights.MEGABYTES} MB once)" * (not weights.local_weights())
    return f"{ACCURATE} tier{download}" if is_accurate else f"{LIGHT} tier"


def _show_form(key: str, busy: set[str]) -> None:
    chosen, encoding = _choose_texts(key)
    if chosen is None:
        return
    _show_preview(chosen)
    suggestion = re.sub(r"[^\w.-]+", "-", chosen.title)[:64].strip("-._") or "my-texts"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name of the corpus", suggestion, key=f"{key}.{suggestion}").strip()
        obstacle = jobs.name_obstacle(name)
        encoder = None if not obstacle and stored_models(name) else _choose_tier()
    if encoder is None:
        st.info(literal(f"These texts will join those of {name}, and be read by its models."))
    else:
        tier = ACCURATE if encoder else LIGHT
        st.caption(f"On GUM test, the {tier} tier gets {how_often_right(tier)} right.")
    if name.casefold() in busy:
        obstacle = f"{name} is being analysed. Wait for that, or choose another name."
    if obstacle:
        st.error(literal(obstacle), icon=":material/error:")
    st.button(
        f"Analyse {counted(len(chosen.folder.texts), 'text')}",
        f"{key}.start",
        type="primary",
        disabled=bool(obstacle),
        on_click=_start,
        args=(name, chosen),
        kwargs={"existing": "append", "encoder": encoder, "encoding": encoding},
    )
    flags = [{None: "--append", True: "--encoder", False: "--no-encoder"}[encoder]]
    flags += [f"--groups={file.name}" for file in chosen.table]
    flags += [f"--encoding={encoding}"] * bool(encoding)
    command = ["discdash", "corpus", "add", name, chosen.path or "FOLDER", "--texts", *flags]
    show_commands([shell_line(command)])


def _choose_tier() -> bool:
    tiers = {"0": _tier_name(False).capitalize(), "1": "A" + _tier_name(True)[1:]}
    default = "1" if weights.local_weights() else "0"
    return url.select("Models", "encoder", tiers, default, kind="segments", pin=False) == "1"


def _choose_texts(key: str) -> tuple[_Chosen | None, str]:
    whole = st.toggle("Upload a whole folder", key=f"{key}.whole")
    uploads = st.file_uploader(
        "Text, Markdown, HTML, Word or PDF files, or a zip of them. Subfolders are groups.",
        accept_multiple_files="directory" if whole else True,
        key=f"{key}.files.{whole}",
    )
    written = ""
    if context.paths_allowed():
        written = st.text_input("Or a folder or zip on this machine", key=f"{key}.path")
    with st.expander("Groups and encoding"):
        table = st.file_uploader(
            "A table with a column of the files' names, and any columns to group them by",
            ["csv", "tsv", "xlsx"],
            key=f"{key}.table",
        )
        with st.container(horizontal=True):
            group = st.text_input("Put these uploads in one group", key=f"{key}.group").strip()
            encoding = st.selectbox(
                "Encoding",
                ["", *ENCODINGS],
                format_func=lambda each: encoding_label(each) or "Detected",
                key=f"{key}.encoding",
            )
    if uploads:
        files = uploaded_files([(each.name, each.getvalue()) for each in uploads], group)
        first = Path(uploads[0].name)
        title = first.parts[0] if first.parts[1:] else first.stem * (len(uploads) == 1)
        chosen = _Chosen(title, folder_of(files), uploads=files)
    elif written := written.strip().strip("\"'"):  # as a file manager copies it
        path = Path(written).expanduser().resolve()
        chosen = _Chosen(path.stem, folder_at(path), str(path))
    else:
        return None, encoding
    if not chosen.folder.texts:
        raise DiscdashError("There is no text among these files. Annotated corpora go on Data.")
    tables = files_from_uploads([(table.name, table.getvalue())]) if table else ()
    return replace(chosen, table=tables), encoding


def _show_preview(chosen: _Chosen) -> None:
    texts, others, report = chosen.folder.texts, chosen.folder.others, ImportReport()
    sizes = Counter(each.group or NO_GROUP for each in texts)
    groups = _listed([f"{group} ({count:,})" for group, count in sorted(sizes.items())])
    tables = chosen.table or chosen.folder.tables
    columns_from(tables, [each.id for each in texts], report, insist=bool(chosen.table))
    report.warn_of_flaws()
    grouped = f", in the groups {groups}" * (set(sizes) != {NO_GROUP})
    lines = [f"{counted(len(texts), 'text')}{grouped}."]
    lines += report.remarks
    lines += [f"Not texts, so passed over: {_listed([x.name for x in others])}."] * bool(others)
    st.markdown(literal("\n".join(lines)))
    for warning in report.warnings:
        st.warning(literal(warning), icon=":material/warning:")


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
    return ", ".join(names[:_MOST_NAMED]) + more


def _start(name: str, chosen: _Chosen | None = None, **arguments: Any) -> None:
    if any(job.active and job.arguments["name"] == name for job in jobs.text_jobs()):
        return  # the second click of two
    try:
        if chosen:
            arguments["path"] = chosen.path or str(keep_for_job(chosen.uploads))
        for file in chosen.table[:1] if chosen else ():
            arguments["groups"] = str(keep_for_job([file]) / file.path)
        st.session_state["texts.awaited"] = name, jobs.submit(name, **arguments).id
        st.session_state["texts.form"] = st.session_state.get("texts.form", 0) + bool(chosen)
    except (DiscdashError, OSError) as error:
        st.session_state["texts.problem"] = str(error)
