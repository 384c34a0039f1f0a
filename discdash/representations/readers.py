"""Recognises a file of word vectors or clusters by its content, and converts it for the store."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from discdash.errors import DiscdashError
from discdash.progress import Progress
from discdash.representations import store
from discdash.representations.formats import binary_vectors, brown_paths, text_vectors
from discdash.representations.formats.lines import Words, first_lines, lines_of, shown
from discdash.representations.formats.text_vectors import Batch
from discdash.representations.streams import InputFile, Stream, files_in, sources_in

MAX_FILES = 200  # looked at in one folder or archive
KNOWN = "word2vec text or binary, GloVe, fastText .vec, Turian, H-PCA or Brown paths"
_WORD_LIST, _MATRIX, _BROWN = "word list", "matrix", "Brown paths"
_BINARY = "word2vec binary"

_LAYOUTS: dict[str, Callable[[Stream], object]] = {  # the first that fits
    _BINARY: binary_vectors.is_binary,
    _BROWN: brown_paths.is_paths,
    _WORD_LIST: text_vectors.is_word_list,
    _MATRIX: text_vectors.is_matrix,
    "word2vec or fastText text": text_vectors.header_of,
    "GloVe or Turian text": lambda stream: text_vectors.size_of(stream) > 1,
}
_FOREIGN = {
    b"\xba\x16\x4f\x2f": "a fastText model. Use the .vec file that comes with it",
    b"\x93NUMPY": "a NumPy array, which has no words. Save it as text, each word before its row",
    **dict.fromkeys(
        (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"),
        "a Python pickle, which is not safe to open. In gensim, use save_word2vec_format",
    ),
    b"version https://git-lfs": "a Git LFS pointer. Fetch the real file with `git lfs pull`",
}


def convert(
    path: Path,
    folder: Path,
    progress: Progress,
    encoding: str = "",
    member: str = "",
    about: store.About | None = None,
) -> None:
    """Reads a file, a folder, an archive or one `member` of it into a new folder of the store."""
    layout, sources = _recognise(path, member)
    about = dict(about or {"origin": f"Read from {' and '.join(map(str, sources))} ({layout})"})
    with ExitStack() as stack:
        *word_lists, stream = [stack.enter_context(source.open()) for source in sources]
        words = Words(stream, encoding)
        if layout == _BROWN:
            _convert_paths(stream, words, folder, about)
            return
        if word_lists:
            batches = text_vectors.read_pair(word_lists[0], stream)
        elif layout == _BINARY:
            batches = binary_vectors.read_binary(stream)
        else:
            batches = text_vectors.read_rows(stream)
        unit = "word" if layout == _BINARY else "line"
        store.write_vectors(folder, _decoded(batches, stream, words, about, progress, unit), about)


def source_files(path: Path) -> list[Path]:
    """The files on which the content of `path` depends."""
    files = files_in(path)
    if path.is_dir():
        return files[: MAX_FILES + 1]
    with InputFile(path).open() as stream:
        is_half = _layout(stream) in (_WORD_LIST, _MATRIX)
    return [source.path for source in _recognise(path)[1]] if is_half else files


def _recognise(path: Path, member: str = "") -> tuple[str, list[InputFile]]:
    """The layout, and one source or, for H-PCA, the word list and the matrix."""
    sources = [source for file in files_in(path)[: MAX_FILES + 1] for source in sources_in(file)]
    if member:
        sources = [source for source in sources if source.member == member]
    if len(sources) > MAX_FILES:
        raise DiscdashError(f"{path.name} holds over {MAX_FILES} files. Name the one to read.")
    layouts = _layouts(sources)
    whole = [source for source in sources if layouts[source] not in (None, _WORD_LIST, _MATRIX)]
    if len(whole) == 1:
        return str(layouts[whole[0]]), whole
    if whole:
        names = ", ".join(map(str, whole[:6]))
        raise DiscdashError(
            f"{path.name} holds several sets of vectors ({names}). Give one, as a file of its own."
        )
    if not any(layouts.values()):
        raise DiscdashError(_why_unknown(path, sources))
    if sources == [InputFile(path)]:  # one half of a pair: the other should lie beside it
        beside = sorted(file for file in path.parent.iterdir() if file.is_file())[:MAX_FILES]
        others = _layouts([InputFile(file) for file in beside], forgiving=True)
        layouts |= {each: kind for each, kind in others.items() if kind != layouts[sources[0]]}
    return "H-PCA", _pair(path, layouts)


def _pair(path: Path, layouts: dict[InputFile, str | None]) -> list[InputFile]:
    lists, matrices = (
        [source for source, layout in layouts.items() if layout == half]
        for half in (_WORD_LIST, _MATRIX)
    )
    pairs = [[words, matrix] for words in lists for matrix in matrices]
    if len(pairs) > 1:
        lengths = {source: _count_lines(source) for source in lists + matrices}
        pairs = [pair for pair in pairs if lengths[pair[0]] == lengths[pair[1]]]
    if len(pairs) > 1:  # the toolkit's folder also has lists of all words and of contexts
        pairs = [pair for pair in pairs if "target_words" in str(pair[0])] or pairs
    if len(pairs) == 1:
        return pairs[0]
    if pairs:
        cause = "several word lists and matrices could belong together"
    elif lists and matrices:
        cause = "no word list has as many lines as a matrix"
    else:
        cause = "there are words but no numbers" if lists else "there are numbers but no words"
    raise DiscdashError(
        f"{path.name}: {cause}. H-PCA comes as a word list and a matrix: give both, "
        "in a folder or zip of their own."
    )


def _count_lines(source: InputFile) -> int:
    with source.open() as stream:
        return sum(1 for _ in lines_of(stream))


def _layouts(sources: list[InputFile], forgiving: bool = False) -> dict[InputFile, str | None]:
    layouts = {}
    for source in sources:
        try:
            with source.open() as stream:
                layouts[source] = _layout(stream)
        except DiscdashError:
            if not forgiving:
                raise
    return layouts


def _layout(stream: Stream) -> str | None:
    if not first_lines(stream, 1) or stream.head.startswith(tuple(_FOREIGN)):
        return None
    return next((layout for layout, fits in _LAYOUTS.items() if fits(stream)), None)


def _why_unknown(path: Path, sources: list[InputFile]) -> str:
    if len(sources) != 1:
        return f"{path.name} holds no word vectors. Known formats: {KNOWN}."
    with sources[0].open() as stream:
        for start, what in _FOREIGN.items():
            if stream.head.startswith(start):
                return f"{stream.source} is {what}."
        if not (lines := first_lines(stream, 1)):
            return f"{stream.source} is empty. Download or save it again."
        return (
            f"{stream.source}, line 1: {shown(lines[0])} is not a word followed by numbers such "
            f"as -0.25, with spaces between them. Known formats: {KNOWN}."
        )


def _decoded(
    batches: Iterator[Batch],
    stream: Stream,
    words: Words,
    about: store.About,
    progress: Progress,
    unit: str,
) -> Iterator[tuple[list[str], np.ndarray]]:
    n_kept = 0
    for numbered, vectors in batches:
        decoded = [words.new(number, raw) for number, raw in numbered]
        kept = [word for word in decoded if word is not None]
        yield kept, vectors[[word is not None for word in decoded]]
        n_kept += len(kept)
        progress(stream.fraction, f"reading {stream.source}: {n_kept:,} words")
    if not n_kept:
        raise DiscdashError(f"{stream.source} has a header but no words. Download it again.")
    about["notes"] = words.notes(unit)


def _convert_paths(stream: Stream, words: Words, folder: Path, about: store.About) -> None:
    rows = [
        (word, path, count)
        for number, raw, path, count in brown_paths.read_paths(stream)
        if (word := words.new(number, raw)) is not None
    ]
    rows.sort(key=lambda row: -row[2])
    kept, paths, counts = zip(*rows, strict=True)
    store.write_clusters(folder, kept, paths, counts, about | {"notes": words.notes()})
