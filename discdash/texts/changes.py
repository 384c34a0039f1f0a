"""What adding texts does to a corpus: which are new, which it knows, and how they are grouped."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, pairwise
from pathlib import PurePosixPath

from discdash.corpus.model import Document
from discdash.corpus.report import ImportReport, listed
from discdash.errors import DiscdashError, require_choice
from discdash.files.storage import digest_of
from discdash.reading.files import SUFFIXES
from discdash.texts.folders import Folder, GivenText
from discdash.texts.group_table import columns_from, names_texts

EXISTING = ("", "append", "replace", "number")
"""What to do with stored texts that are not among those given: refuse, keep them or remove them.
`number` keeps them too, and never updates a text: one with a taken name gets a number."""

_FEWEST_WORDS_TO_MATCH = 20  # shorter texts, such as survey answers, are often equal by chance


@dataclass(frozen=True)
class StoredText:
    id: str
    group: str
    columns: Mapping[str, str]
    text: str
    source: str

    @classmethod
    def of(cls, document: Document) -> "StoredText":
        return cls(document.id, document.genre, document.columns, document.text, document.source)


@dataclass(frozen=True)
class PlannedText:
    """A text as the corpus will have it, with its given file, its stored state, or both."""

    id: str
    group: str
    columns: Mapping[str, str] = field(default_factory=dict)
    given: GivenText | None = None
    stored: StoredText | None = None

    @classmethod
    def kept(cls, stored: StoredText) -> "PlannedText":
        return cls(stored.id, stored.group, stored.columns, stored=stored)

    @property
    def change(self) -> str:
        if not self.stored:
            return "added"
        if self.given and self.given.text not in ("", self.stored.text):
            return "updated"
        if self.id != self.stored.id:
            return "renamed"
        is_regrouped = (self.group, self.columns) != (self.stored.group, self.stored.columns)
        return "regrouped" if is_regrouped else "unchanged"


@dataclass(frozen=True)
class Plan:
    texts: Sequence[PlannedText]
    removed: Sequence[StoredText] = ()

    def changes(self) -> dict[str, list[str]]:
        """The texts' names, by what happens to them."""
        kinds = ("added", "updated", "renamed", "regrouped", "removed", "unchanged")
        names: dict[str, list[str]] = {kind: [] for kind in kinds}
        for text in self.texts:
            names[text.change].append(text.id)
        return names | {"removed": [text.id for text in self.removed]}

    def summary(self) -> str:
        parts = []
        for kind, names in self.changes().items():
            if names:
                named = "" if kind == "unchanged" else f" ({listed(names)})"
                parts.append(f"{len(names):,} {kind}{named}")
        return f"Texts: {'; '.join(parts)}."


def make_plan(
    stored: Sequence[StoredText], folder: Folder, existing: str, report: ImportReport
) -> Plan:
    """The files are read only if there are stored texts to compare them with."""
    require_choice("existing", existing, EXISTING)
    if existing != "replace":
        folder = _with_tables_of_groups(folder, stored)
    existing = existing if folder.texts else "append"
    known = _recognise(folder.texts, stored, existing)
    claimed = {each.id for each in known.values()}
    absent = [each for each in stored if each.id not in claimed]
    if absent and not existing:
        raise DiscdashError(
            f"The corpus has texts that are not among these: {listed([x.id for x in absent])}. "
            "Give --append to keep them, or --replace to remove them, or choose another name."
        )
    texts = {} if existing == "replace" else {each.id: PlannedText.kept(each) for each in absent}
    for given in sorted(folder.texts, key=lambda each: each.id not in known):
        text = _merged(given, known.get(given.id), existing)
        name, numbers = text.id, count(2)
        while name in texts:
            name = f"{text.id} ({next(numbers)})"
        texts[name] = replace(text, id=name)
    for note in folder.notes:
        report.warn(note)
    insist = folder.requires_groups or not folder.texts
    columns = columns_from(folder.tables, sorted(texts), report, insist)
    grouped = _grouped([texts[name] for name in sorted(texts)], columns)
    return Plan(grouped, absent if existing == "replace" else ())


def _with_tables_of_groups(folder: Folder, stored: Sequence[StoredText]) -> Folder:
    """Take a table of texts for one of groups if it names stored texts but holds none of them.

    Its column of prose is then something else, such as the essays' prompt.
    """
    texts = {each.id: each.text for each in stored}
    by_table = defaultdict(list)
    for given in folder.texts:
        if given.table and given.id in texts:
            by_table[given.table.name].append(given)
    for rows in by_table.values():
        table = rows[0].table
        if any(_are_alike(row.text, texts[row.id]) for row in rows):
            continue
        if table and names_texts(table, list(texts)):
            others = [each for each in folder.texts if each.table is not table]
            notes = [note for note in folder.notes if not note.startswith(table.name)]
            folder = replace(folder, texts=others, tables=[*folder.tables, table], notes=notes)
    return folder


def _recognise(
    given: Sequence[GivenText], stored: Sequence[StoredText], existing: str
) -> dict[str, StoredText]:
    """For each given text's id, the stored text that it is a version of, if any."""
    known: dict[str, StoredText] = {}
    free = {each.id: each for each in stored}
    names = {each.id for each in given}

    def match(
        key: Callable[[GivenText | StoredText], object],
        fits: Callable[[GivenText, StoredText], bool] = lambda new, old: True,
    ) -> None:
        candidates = defaultdict(list)
        for old in free.values():
            candidates[key(old)].append(old)
        for new in given:
            if free and new.id not in known:
                fitting = (x for x in candidates[key(new)] if x.id in free and fits(new, x))
                if found := next(fitting, None):
                    known[new.id] = free.pop(found.id)

    def is_renamed(new: GivenText, old: StoredText) -> bool:
        if existing in ("", "replace") or old.id in names:
            return True
        # The same words with another layout, in another group, are a second text to compare.
        is_variant = new.text != old.text and _folder(new.id) != _folder(old.id)
        return not is_variant and len(old.text.split()) >= _FEWEST_WORDS_TO_MATCH

    def is_same_file(new: GivenText, old: StoredText) -> bool:
        """Whether it came without its subfolder, or was saved in another format."""
        folders = (f"/{PurePosixPath(each.id.casefold()).parent}" for each in (new, old))
        short, long = sorted((each.removesuffix("/.") for each in folders), key=len)
        return long.endswith(short) and _are_alike(new.text, old.text)

    # From the surest sign to the weakest: name and words, words, name, and a similar name.
    match(lambda text: (text.id, _words_digest(text.text)))
    match(lambda text: _words_digest(text.text), is_renamed)
    if existing != "number":
        match(lambda text: text.id)
        match(lambda text: _stem(text.id), is_same_file)
    return known


def _words_digest(text: str) -> str:
    return digest_of("".join(text.split()))


def _folder(name: str) -> str:
    return name.rpartition("/")[0]


def _stem(name: str) -> str:
    path = PurePosixPath(name.casefold())
    return path.stem if path.suffix in SUFFIXES else path.name


def _are_alike(one: str, other: str) -> bool:
    """Whether they share most of their pairs of adjacent words."""
    first, second = (set(pairwise(re.findall(r"\w+", text.casefold()))) for text in (one, other))
    return 2 * len(first & second) > max(len(first), len(second))


def _merged(given: GivenText, stored: StoredText | None, existing: str) -> PlannedText:
    """A known text keeps its groups, unless it has moved to another subfolder."""
    if not stored:
        return PlannedText(given.id, given.group, given=given)
    is_alone = existing in ("append", "number") and stored.id.endswith(f"/{given.id}")
    name = stored.id if is_alone else given.id
    has_moved = given.group and not stored.id.startswith(f"{given.group}/")
    return PlannedText(
        name, given.group if has_moved else stored.group, stored.columns, given, stored
    )


def _grouped(
    texts: Sequence[PlannedText], columns: Mapping[str, Mapping[str, str]]
) -> list[PlannedText]:
    """Give the texts their columns. "group" sets the group, as does "genre" with no subfolders."""
    has_subfolders = any(_subfolder(text) for text in texts)
    grouped = []
    for text in texts:
        new = {**(text.given.columns if text.given else {}), **columns.get(text.id, {})}
        group, merged = text.group, {**text.columns, **new}
        if not has_subfolders and (genre := _column_called("genre", new)):
            group = new[genre]
        if own := _column_called("group", new):
            group = merged.pop(own)
            if _subfolder(text):
                merged.setdefault("subfolder", _subfolder(text))
        grouped.append(replace(text, group=group, columns=merged))
    return grouped


def _subfolder(text: PlannedText) -> str:
    if text.given and text.given.id == text.id:
        return text.given.group
    return text.group if text.id.startswith(f"{text.group}/") else ""


def _column_called(name: str, columns: Iterable[str]) -> str:
    return next((column for column in columns if column.casefold() == name), "")


def split_of(text: PlannedText) -> str:
    """The value of its column "split", if it has one."""
    return text.columns.get(_column_called("split", text.columns), "")
