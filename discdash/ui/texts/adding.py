"""Choose raw texts, see what they will do to a corpus, and have them analysed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import streamlit as st

from discdash.corpus import library
from discdash.corpus.formats.sources import SourceFile, files_at, files_from_uploads
from discdash.corpus.groups import NO_GROUP
from discdash.corpus.report import ImportReport, listed
from discdash.corpus.serialization import read_about
from discdash.encoders import weights
from discdash.errors import DiscdashError
from discdash.files.decoding import ENCODINGS, encoding_label
from discdash.files.shell import shell_line
from discdash.pipeline.reliability import how_often_right
from discdash.pipeline.shipped import ACCURATE, LIGHT
from discdash.reading.source import MARKUP_NAMES
from discdash.tasks.wording import capitalised
from discdash.texts.adding import current_tier, preview, stored_models
from discdash.texts.changes import Plan
from discdash.texts.corrections import Corrections
from discdash.texts.folders import (
    Folder,
    ReadOptions,
    folder_at,
    folder_of,
    keep_for_job,
    uploaded_files,
)
from discdash.ui import address, context, url
from discdash.ui.data.names import name_from, name_obstacle
from discdash.ui.data.report import show_report
from discdash.ui.texts import jobs
from discdash.ui.texts.state import stamp_of
from discdash.ui.texts.stored import show_last_change, show_set_aside, show_texts
from discdash.ui.widgets.controls import path_input
from discdash.ui.widgets.predicted import show_predicted
from discdash.ui.widgets.text import counted, literal, show_commands, show_error, show_warning

_MOST_NAMED = 12
_OTHER_TEXTS = {"append": "Keep them", "replace": "Remove them"}


@dataclass(frozen=True)
class _Chosen:
    title: str
    identity: object  # changes with the files
    path: str = ""  # on this machine; empty for uploads
    uploads: Sequence[SourceFile] = ()
    table: Sequence[SourceFile] = ()

    def folder(self, options: ReadOptions) -> Folder:
        """Kept between reruns, with the texts that have been read."""
        visit, asked = address.visit(), (self.identity, options)
        if visit.get("texts.folder", [None])[0] != asked:
            if self.path:
                folder = folder_at(self.path, self.table, options)
            else:
                folder = folder_of(self.uploads, self.table, options)
            visit["texts.folder"] = asked, folder
        return visit["texts.folder"][1]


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
        show_error(problem)
    busy = {job.arguments["name"].casefold() for job in under_way if job.active}
    current = context.corpus_name()
    if (models := stored_models(current)) and current.casefold() not in busy:
        _show_stored(current, models)
        st.subheader("More texts", anchor=False)
    try:
        # Another key gives an empty form.
        _show_form(f"texts.{st.session_state.get('texts.form', 0)}", busy)
    except (DiscdashError, OSError) as error:
        show_error(error)


def _show_stored(name: str, models: dict[str, Any]) -> None:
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
            for is_accurate in (True, False):
                if is_accurate != models["encoder"] or _is_outdated(name):
                    st.button(
                        f"Analyse again with the {_tier_name(is_accurate)}",
                        f"texts.again.{is_accurate}",
                        help="Your decisions stay.",
                        on_click=_start,
                        args=(name,),
                        kwargs={"encoder": is_accurate},
                    )
        if _is_outdated(name):
            st.caption(
                "An earlier release's models read these texts. Today's may read them better."
            )
        if skipped := [each.file for each in report.skips]:
            passed_over = f"Passed over: {listed(skipped, _MOST_NAMED)}."
            show_warning(passed_over)
        show_last_change(name)
        show_set_aside(name)
        show_texts(name)
        if report.skips or report.warnings:
            with st.expander("The reasons" if skipped else "Notes on the files"):
                show_report(report)


def _is_outdated(name: str) -> bool:
    models = stored_models(name)
    return bool(models and not (models["runs"] or models["parser"] or current_tier(name)))


def _tier_name(is_accurate: bool) -> str:
    if not is_accurate:
        return f"{LIGHT} tier"
    if weights.local_weights():
        return f"{ACCURATE} tier"
    return f"{ACCURATE} tier (downloads {weights.MEGABYTES} MB once)"


def _show_form(key: str, busy: set[str]) -> None:
    chosen, options = _choose_texts(key)
    if chosen is None:
        return
    if headers := chosen.folder(options).headers:
        columns = ["", *dict.fromkeys(headers)]
        st.selectbox(
            "The column of the texts",
            columns,
            format_func=lambda each: each or "The one with most prose",
            key=f"{key}.column.{chosen.title}",
        )
    folder = chosen.folder(options)
    suggestion = _suggested_name(chosen, folder)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name of the corpus", suggestion, key=f"{key}.{suggestion}").strip()
        obstacle = name_obstacle(name, for_texts=True)
        is_known = not obstacle and bool(stored_models(name))
        encoder = None if is_known else _choose_tier()
    folder.require_texts("these files", or_table=is_known)
    existing = _show_preview(key, name if is_known else "", folder)
    if encoder is not None:
        tier = ACCURATE if encoder else LIGHT
        st.caption(f"On GUM test, the {tier} tier gets {how_often_right(tier)} right.")
    elif folder.texts and _is_outdated(name):
        st.caption("All its texts will be analysed again, so that the same models read them all.")
    if name.casefold() in busy:
        obstacle = f"{name} is being analysed. Wait for that, or choose another name."
    if obstacle:
        show_error(obstacle)
    st.button(
        literal(f"Update {name}") if is_known else f"Analyse {counted(len(folder.texts), 'text')}",
        f"{key}.start",
        type="primary",
        disabled=bool(obstacle),
        on_click=_start,
        args=(name, chosen),
        kwargs={"existing": existing, "encoder": encoder, **asdict(options)},
    )
    tier_flag = "--encoder" if encoder else "--no-encoder"
    flags = [f"--{existing}" if is_known else tier_flag]
    flags += [f"--groups={file.name}" for file in chosen.table]
    named = {
        "encoding": options.encoding,
        "read-as": options.markup,
        "text-column": options.text_column,
    }
    flags += [f"--{flag}={value}" for flag, value in named.items() if value]
    command = ["discdash", "corpus", "add", name, chosen.path or "FOLDER", "--texts", *flags]
    show_commands([shell_line(command)])


def _suggested_name(chosen: _Chosen, folder: Folder) -> str:
    """A table of groups, or one file that has a stored text's name, is for the chosen corpus."""
    current = context.corpus_name()
    if stored_models(current) and len(folder.texts) < 2:
        is_new = folder.texts and _preview(current, folder, "append")[0].changes()["added"]
        if not is_new:
            return current
    return name_from(chosen.title) or "my-texts"


def _choose_tier() -> bool:
    tiers = {"1": capitalised(_tier_name(True)), "0": capitalised(_tier_name(False))}
    return url.select("Models", "encoder", tiers, "1", kind="segments", pin=False) == "1"


def _choose_texts(key: str) -> tuple[_Chosen | None, ReadOptions]:
    whole = st.toggle("Upload a whole folder", key=f"{key}.whole")
    uploads = st.file_uploader(
        "Text, Markdown, HTML, Word or PDF files, a zip of them, or a table with a text in each "
        "row. Subfolders are groups.",
        accept_multiple_files="directory" if whole else True,
        key=f"{key}.files.{whole}",
    )
    written = path_input("Or a folder or zip on this machine", f"{key}.path")
    with st.expander("Groups, encoding and format"):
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
            markup = st.selectbox(
                "Read as",
                ["", *MARKUP_NAMES],
                format_func=lambda each: MARKUP_NAMES.get(each, "As each suffix says"),
                key=f"{key}.markup",
            )
    tables = files_from_uploads([(table.name, table.getvalue())]) if table else ()
    identity = [each.file_id for each in (*uploads, table) if each], group
    if uploads:
        files = uploaded_files([(each.name, each.getvalue()) for each in uploads], group)
        first = Path(uploads[0].name)
        title = first.stem if len(uploads) == 1 else ""
        if len(first.parts) > 1:  # a whole folder
            title = first.parts[0]
        chosen = _Chosen(title, identity, uploads=files, table=tables)
    elif written:
        path = Path(written).expanduser().resolve()
        stamps = [(each.name, each.stamp) for each in files_at(path, {})]
        chosen = _Chosen(path.stem, (identity, path, stamps), str(path), table=tables)
    elif tables:
        chosen = _Chosen("", identity, table=tables)
    else:
        return None, ReadOptions()
    column = st.session_state.get(f"{key}.column.{chosen.title}", "")
    return chosen, ReadOptions(encoding, markup, column)


def _preview(name: str, folder: Folder, existing: str) -> tuple[Plan, str, ImportReport]:
    """Kept between reruns, since it reads the whole corpus."""
    state = (stamp_of(name), Corrections(name).digest) if name else None
    earlier, previews = address.visit().get("texts.previews", (None, {}))
    previews = previews if earlier is folder else {}
    if (name, state, existing) not in previews:
        with st.spinner("Looking at the texts"):
            plan, decisions = preview(name, folder, existing, report := ImportReport())
        report.warn_of_flaws()
        previews[name, state, existing] = plan, decisions, report
    address.visit()["texts.previews"] = folder, previews
    return previews[name, state, existing]


def _show_preview(key: str, name: str, folder: Folder) -> str:
    """Return "append" or "replace", for the stored texts. `name` is empty for a new corpus."""
    existing = "append"
    others = [text.id for text in _preview(name, folder, existing)[0].texts if not text.given]
    if others and folder.texts:
        label = literal(f"{name} also has {counted(len(others), 'other text')}: {listed(others)}")
        existing = st.radio(
            label,
            list(_OTHER_TEXTS),
            format_func=_OTHER_TEXTS.__getitem__,
            key=f"{key}.others",
            horizontal=True,
        )
    plan, decisions, report = _preview(name, folder, existing)
    sizes = Counter(text.group or NO_GROUP for text in plan.texts)
    groups = listed([f"{group} ({count:,})" for group, count in sorted(sizes.items())], _MOST_NAMED)
    size = counted(len(plan.texts), "text")
    if set(sizes) != {NO_GROUP}:
        size += f", in the groups {groups}"
    lines = [plan.summary(), decisions, f"It will then have {size}."] if name else [f"{size}."]
    lines += report.remarks
    if folder.passed_over:
        lines.append(f"Not texts, so passed over: {listed([*folder.passed_over], _MOST_NAMED)}.")
    st.markdown(literal("\n".join(filter(None, lines))))
    for warning in report.warnings:
        show_warning(warning)
    return existing


def _start(name: str, chosen: _Chosen | None = None, **arguments: Any) -> None:
    if any(job.active and job.arguments["name"] == name for job in jobs.text_jobs()):
        return  # the second click of two
    try:
        if chosen and (chosen.path or chosen.uploads):
            arguments["path"] = chosen.path or str(keep_for_job(chosen.uploads))
        if chosen and chosen.table:
            file = chosen.table[0]
            arguments["groups"] = str(keep_for_job([file]) / file.path)
        st.session_state["texts.awaited"] = name, jobs.submit(name, **arguments).id
        if chosen:
            st.session_state["texts.form"] = st.session_state.get("texts.form", 0) + 1
    except (DiscdashError, OSError) as error:
        st.session_state["texts.problem"] = str(error)
