"""Preview and add word vectors, or remove them."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from discdash.corpus.library import corpus_digest, load_corpus
from discdash.errors import DiscdashError
from discdash.files.decoding import ENCODINGS, encoding_label
from discdash.files.paths import cache_dir
from discdash.files.shell import shell_line
from discdash.progress import Progress
from discdash.representations import library, summary
from discdash.representations.base import Clusters
from discdash.representations.catalogue import CATALOGUE, ENCODER_VECTORS
from discdash.representations.coverage import coverage_table
from discdash.representations.neighbours import nearest_words
from discdash.representations.readers import convert
from discdash.runs.dependencies import loss_of_vectors
from discdash.ui import context, url
from discdash.ui.widgets.confirm import remove_button
from discdash.ui.widgets.controls import path_input
from discdash.ui.widgets.jobs import background_button
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import literal, show_commands, show_error

_PREVIEWED_WORDS = 6


def show_vectors_panel() -> None:
    if message := st.session_state.pop("vectors.message", ""):
        st.success(literal(message), icon=":material/check:")
    st.subheader("Add word vectors", anchor=False)
    st.markdown(
        "word2vec (text or binary), GloVe, fastText `.vec`, Turian's files, H-PCA's two files or "
        "Brown `paths`, plain or compressed. To make your own from text, run `discdash induce`."
    )
    try:
        _show_addition()
    except (DiscdashError, OSError) as error:
        show_error(error)
    _show_catalogue()
    st.subheader("Stored representations", anchor=False)
    _show_stored()


def _show_catalogue() -> None:
    absent = [name for name in (ENCODER_VECTORS, "glove") if name not in library.user_names()]
    if absent:
        st.subheader("Get published vectors", anchor=False)
    for name in absent:
        record = CATALOGUE[name]
        with st.container(border=True):
            facts = f"{record.origin}. Download: {record.download}. Terms: {record.terms}."
            st.markdown(f"**{name}**: {literal(facts)}")
            show_fetch_button(name)


def show_fetch_button(name: str) -> None:
    function = f"{library.__name__}:fetch_representation"
    background_button(f"Get {name}", f"fetch-{name}", f"Fetching {name}", function, name=name)


def _show_addition() -> None:
    form = st.session_state.get("vectors.form", 0)  # a new number empties the inputs
    uploads = st.file_uploader("Files", accept_multiple_files=True, key=f"vectors.files.{form}")
    written = path_input("Or a file or folder on this machine", f"vectors.path.{form}")
    if not uploads and not written:
        st.session_state.pop("vectors.upload", None)
        return
    encodings = {"": "UTF-8, else Windows-1252"} | {x: encoding_label(x) for x in ENCODINGS}
    encoding = st.selectbox(
        "Encoding",
        list(encodings),
        format_func=encodings.__getitem__,
        key=f"vectors.encoding.{form}",
        width=320,
    )
    bar = st.empty()

    def progress(fraction: float, message: str) -> None:
        bar.progress(fraction, literal(message))

    try:
        path = Path(written).expanduser().resolve()
        if uploads or encoding:
            path = _staged(uploads or path, encoding, progress)
        library.load_representation(path, progress)
    finally:
        bar.empty()
    source = uploads[0].name if uploads else written
    with st.container(horizontal=True, vertical_alignment="bottom"):
        suggestion = library.name_from(Path(source).name)
        name = st.text_input("Name", suggestion, key=f"vectors.name.{source}", width=320).strip()
        add = st.button(
            "Add these vectors", key="vectors.add", type="primary", icon=":material/add:"
        )
    if add:
        library.add_representation(name, path)
        st.session_state["vectors.form"] = form + 1
        st.session_state["vectors.message"] = f"Added {name}. It is now in every menu."
        st.rerun()
    with st.container(border=True):
        _show_preview(str(path), Path(source).name, "new-vectors")
    flags = [f"--encoding={encoding}"] if encoding else []
    show_commands([shell_line(["discdash", "vectors", "add", name, source, *flags])])


def _staged(source: Sequence[UploadedFile] | Path, encoding: str, progress: Progress) -> Path:
    """The files converted once, in a folder that goes when the visitor's session does."""
    identity = encoding, source if isinstance(source, Path) else [each.file_id for each in source]
    known, folder = st.session_state.get("vectors.upload", (None, None))
    if known != identity:
        parent = cache_dir("uploads")
        folder = tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True)
        with tempfile.TemporaryDirectory(dir=parent) as scratch:
            files = source if isinstance(source, Path) else _saved(source, Path(scratch, "upload"))
            convert(files, Path(folder.name, "converted"), progress, encoding)
        st.session_state["vectors.upload"] = identity, folder
    return Path(folder.name, "converted")


def _saved(uploads: Sequence[UploadedFile], folder: Path) -> Path:
    folder.mkdir()
    for number, upload in enumerate(uploads, 1):
        file = folder / (Path(upload.name.replace("\\", "/")).name.lstrip(".") or "file")
        if file.exists():
            file = file.with_name(f"{number}-{file.name}")
        file.write_bytes(upload.getbuffer())
    return folder


def _show_preview(name_or_path: str, title: str, key: str) -> None:
    representation = library.load_representation(name_or_path)
    st.markdown(literal("\n".join(summary.sentences(title, library.describe(name_or_path)))))
    corpus = context.corpus_name()
    st.markdown(
        literal(_coverage(name_or_path, representation.digest, corpus_digest(corpus), corpus))
    )
    rows = []
    step = max(1, min(len(representation.words), 3000) // _PREVIEWED_WORDS)
    for row in range(0, len(representation.words), step)[:_PREVIEWED_WORDS]:
        word = representation.words[row]
        if isinstance(representation, Clusters):
            value = {"cluster": representation.paths[representation.cluster_of[row]]}
        else:
            start = " ".join(f"{number:.3f}" for number in representation.vectors[row, :4])
            value = {"first numbers": start}
        nearest = ", ".join(each.word for each in nearest_words(representation, word, 5))
        rows.append({"word": word, **value, "nearest": nearest})
    show_table(pd.DataFrame(rows), key)


@st.cache_data(max_entries=30, show_spinner=False)
def _coverage(_name_or_path: str, digest: str, corpus_content: str, corpus: str) -> str:
    words = [form for document in load_corpus(corpus).documents for form in document.forms]
    row = coverage_table([_name_or_path], {"all": words}).iloc[0]
    return (
        f"They cover {1 - row.missing_tokens / row.tokens:.1%} of the tokens of {corpus}. Of its "
        f"{row.distinct:,} distinct words, {row.missing_as_written:,} are missing as written and "
        f"{row.missing_lowercased:,} when lower-cased."
    )


def _remove(name: str) -> None:
    if name in library.user_names():  # another tab may have been first
        library.remove_representation(name)
    st.session_state["vectors.message"] = f"Removed {name}."


def _show_stored() -> None:
    described, problems = library.describe_all()
    yours = library.user_names()
    for name in yours:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            about = problems.get(name) or described[name]["origin"]
            st.markdown(f"**{literal(name)}**: {literal(about)}", width="stretch")
            remove_button(name, loss_of_vectors, "vectors", _remove)
    names = sorted(described, key=lambda name: name not in yours)
    rows = [summary.overview(name, described[name]) for name in names]
    show_table(pd.DataFrame(rows), "representations", height="content")
    name = url.select("Preview", "vectors", names, pin=False, width=320)
    try:
        with st.container(border=True):
            _show_preview(name, name, "stored-vectors")
            url.link("neighbourhoods", "Explore it", ":material/hub:", representation=name)
    except DiscdashError as error:
        show_error(error)
