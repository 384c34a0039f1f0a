"""Read CoNLL-U, and DISRPT's `.tok`, which has the same columns and no sentences."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from discdash.errors import DiscdashError
from discdash.syntax.sentence import ROOT, Sentence


@dataclass(frozen=True)
class ConlluSentence:
    """A sentence with its comments, its MISC column and its line numbers."""

    sentence: Sentence
    comments: dict[str, str]  # `# key = value`; a comment with no value maps to ""
    misc: tuple[str, ...]  # the last column of each word
    lines: tuple[int, ...]  # the line of each word, from 1

    @property
    def new_document(self) -> str | None:
        """The id of the document that starts here, "" if it has none, or `None` if none starts."""
        keys = ("newdoc id", "newdoc_id", "newdoc")
        return next((self.comments[key] for key in keys if key in self.comments), None)


@dataclass
class _Pending:
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    glued: set[int] = field(default_factory=set)
    comments: dict[str, str] = field(default_factory=dict)
    is_numbered: bool = True  # from 1 and in order, as heads need it to be


OnDefect = Callable[[str, str], None]
"""Takes the kind of defect, with what became of it, and the place and cause of this one."""


def _refuse(kind: str, instance: str) -> None:
    raise DiscdashError(f"{instance}. Correct the line.")


def read_conllu(
    lines: Iterable[str], source: str, on_defect: OnDefect = _refuse
) -> Iterator[ConlluSentence]:
    """Parse lines without their ends. Multiword lines and empty nodes take no position.

    If `on_defect` returns, a malformed word keeps its position, since spans count on that.
    """
    pending, total = _Pending(), 0
    malformed: list[str] = []
    for number, line in enumerate(lines, 1):
        is_word = bool(line.strip()) and not line.startswith("#")
        if pending.rows and (not is_word or line.startswith("1\t")):
            yield _block(pending, source, on_defect)
            pending = _Pending()
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            pending.comments[key.strip()] = value.strip()
        elif is_word:
            total += 1
            if cause := _read_line(line, number, pending):
                malformed.append(f"{source}, line {number}: {cause}")
                on_defect("Malformed CoNLL-U lines, of which only the word was kept", malformed[-1])
    if 2 * len(malformed) > total:
        raise DiscdashError(
            f"{malformed[0]}. Most of this file is malformed: {len(malformed):,} of {total:,} "
            "lines. Write 10 columns with tabs between them, and number words from 1."
        )
    if pending.rows:
        yield _block(pending, source, on_defect)


def _read_line(line: str, number: int, pending: _Pending) -> str | None:
    """Read one line. Return what is wrong with it, if anything."""
    row, cause = line.rstrip().split("\t"), None
    if len(row) != 10:
        cause = f"{len(row)} columns, but CoNLL-U has 10"
        row = row if len(row) > 1 else line.split()
        row = [*(*row, "_")[:2], *"_" * 7, row[-1] if len(row) > 2 else "_"]
    expected = str(len(pending.rows) + 1)
    if row[0] == expected or _is_index(row[0]):
        if row[0] != expected and pending.is_numbered:
            cause = cause or f"the word's id is {row[0]!r}, but {expected} is next"
            pending.is_numbered = False
        if "SpaceAfter=No" in row[9]:
            pending.glued.add(len(pending.rows))
        pending.rows.append(row)
        pending.lines.append(number)
        return cause
    first, _, last = row[0].partition("-")
    if _is_index(first) and _is_index(last):
        # The words of one written token have no space between them.
        end = int(last) if "SpaceAfter=No" in row[9] else int(last) - 1
        pending.glued.update(range(int(first) - 1, min(end, int(first) + 20)))
    elif not all(map(_is_index, row[0].partition(".")[::2])):
        return cause or f"the word's id is {row[0][:20]!r}, but {expected} is next"
    return cause


def _is_index(text: str) -> bool:
    return text.isdecimal() and len(text) < 10


def _block(pending: _Pending, source: str, on_defect: OnDefect) -> ConlluSentence:
    _, forms, lemmas, upos, xpos, _, heads, deprels, _, misc = zip(*pending.rows, strict=True)
    has_tree = _filled(heads) and pending.is_numbered
    arcs = _heads(heads, pending.lines, source, on_defect) if has_tree else None
    sentence = Sentence(
        forms=forms,
        lemmas=_filled(lemmas),
        upos=_filled(upos),
        xpos=_filled(xpos),
        heads=arcs,
        deprels=deprels if arcs else None,
        glued=frozenset(at for at in pending.glued if 0 <= at < len(forms)),
    )
    return ConlluSentence(sentence, pending.comments, misc, tuple(pending.lines))


def _filled(column: tuple[str, ...]) -> tuple[str, ...] | None:
    return None if column.count("_") == len(column) else column


def _heads(
    column: tuple[str, ...], lines: list[int], source: str, on_defect: OnDefect
) -> tuple[int, ...] | None:
    heads = []
    for head, line in zip(column, lines, strict=True):
        if head != "_" and not (_is_index(head) and int(head) <= len(column)):
            on_defect(
                "Broken dependency trees, set aside",
                f"{source}, line {line}: the head {head[:20]!r} is not a word of this sentence",
            )
            return None
        heads.append(ROOT if head == "_" else int(head) - 1)
    return without_cycles(heads)


def without_cycles(heads: list[int]) -> tuple[int, ...]:
    """Cut one arc of each cycle, so that every walk to the root ends."""
    reached_from = [ROOT] * len(heads)
    for start in range(len(heads)):
        word = start
        while word != ROOT and reached_from[word] == ROOT:
            reached_from[word] = start
            word = heads[word]
        if word != ROOT and reached_from[word] == start:
            heads[word] = ROOT
    return tuple(heads)
