"""Read CoNLL-U, and DISRPT's `.tok`, which has the same columns and no sentences."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from discdash.errors import DiscdashError
from discdash.syntax.sentence import ROOT, Sentence


@dataclass(frozen=True)
class Block:
    """A sentence with what the file says around it."""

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


def read_conllu(lines: Iterable[str], source: str) -> Iterator[Block]:
    """Parse lines without their ends. Multiword lines and empty nodes take no position."""
    pending = _Pending()
    for number, line in enumerate(lines, 1):
        if line.startswith("#") or not line.strip():
            if pending.rows:
                yield _block(pending, source)
                pending = _Pending()
            if line.startswith("#"):
                key, _, value = line[1:].partition("=")
                pending.comments[key.strip()] = value.strip()
            continue
        row = line.rstrip().split("\t")
        if len(row) != 10:
            raise DiscdashError(
                f"{source}, line {number}: {len(row)} columns, but CoNLL-U has 10. "
                "Separate them with tabs, and write _ in an empty one."
            )
        if row[0] == str(len(pending.rows) + 1):
            if "SpaceAfter=No" in row[9]:
                pending.glued.add(len(pending.rows))
            pending.rows.append(row)
            pending.lines.append(number)
        else:
            _read_special_line(row, pending, f"{source}, line {number}")
    if pending.rows:
        yield _block(pending, source)


def _read_special_line(row: list[str], pending: _Pending, place: str) -> None:
    first, _, last = row[0].partition("-")
    if _is_index(first) and _is_index(last):
        # The words of one written token have no space between them.
        end = int(last) if "SpaceAfter=No" in row[9] else int(last) - 1
        pending.glued.update(range(int(first) - 1, min(end, int(first) + 20)))
    elif not all(map(_is_index, row[0].partition(".")[::2])):
        raise DiscdashError(
            f"{place}: the word's id is {row[0][:20]!r}, but {len(pending.rows) + 1} is next. "
            "Number words from 1, with a blank line between sentences."
        )


def _is_index(text: str) -> bool:
    return text.isdecimal() and len(text) < 10


def _block(pending: _Pending, source: str) -> Block:
    _, forms, lemmas, upos, xpos, _, heads, deprels, _, misc = zip(*pending.rows, strict=True)
    arcs = _heads(heads, pending.lines, source) if _filled(heads) else None
    sentence = Sentence(
        forms=forms,
        lemmas=_filled(lemmas),
        upos=_filled(upos),
        xpos=_filled(xpos),
        heads=arcs,
        deprels=deprels if arcs else None,
        glued=frozenset(at for at in pending.glued if 0 <= at < len(forms)),
    )
    return Block(sentence, pending.comments, misc, tuple(pending.lines))


def _filled(column: tuple[str, ...]) -> tuple[str, ...] | None:
    return None if column.count("_") == len(column) else column


def _heads(column: tuple[str, ...], lines: list[int], source: str) -> tuple[int, ...]:
    heads = []
    for head, line in zip(column, lines, strict=True):
        if head != "_" and not (_is_index(head) and int(head) <= len(column)):
            raise DiscdashError(
                f"{source}, line {line}: the head {head[:20]!r} is not a word of this sentence. "
                f"Give 0 to {len(column)}, or _."
            )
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
