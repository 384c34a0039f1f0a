"""Which spots to check, and in what order. A list stays as it is while the user works on it."""

import random
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property

import streamlit as st

from discdash.corpus import library
from discdash.corpus.model import Corpus, Document, ordered_labels
from discdash.corpus.raw_text import with_text
from discdash.corpus.senses import SECOND_LEVEL, by_level, pdtb_sense
from discdash.files.storage import digest_of
from discdash.texts.corrections import Corrections
from discdash.texts.hits import find
from discdash.texts.spots import KINDS, Spot, open_spots, spots_of, with_users_own
from discdash.ui import address, url
from discdash.ui.data.documents import choose_document
from discdash.ui.rates.full_check import choose_drawn_text
from discdash.ui.texts.search import choose_query
from discdash.ui.texts.state import indexed, stamp_of

_SOURCES = {
    "unsure": "Least certain first",
    "random": "In random order",
    "document": "One text",
    "hits": "Search hits",
    "full": "Full check",
}

BATCH = 30  # entries that the browser has at a time

Question = tuple[Document, Spot]


class Checkable:
    """A corpus in which every document has its text, and its spots once they are choices for."""

    def __init__(self, corpus: Corpus, stamp: str) -> None:
        self.corpus, self.stamp = corpus, stamp
        self.documents = {each.id: with_text(each) for each in corpus.documents}
        self._spots: dict[str, list[Spot]] = {}

    def spots(self, document: Document, corrections: Corrections) -> list[Spot]:
        if document.id not in self._spots:
            self._spots[document.id] = spots_of(document)
        return with_users_own(document, self._spots[document.id], corrections.of(document))

    @cached_property
    def senses(self) -> list[str]:
        """Those to choose from: the corpus's own, and the PDTB 3's if it uses any of them."""
        relations = (each for document in self.corpus.documents for each in document.relations)
        own = by_level({sense: 0 for each in relations for sense in each.senses}, 2)
        is_pdtb = not own or any(map(pdtb_sense, own))
        return ordered_labels([*own, *SECOND_LEVEL] if is_pdtb else own)


@st.cache_resource(max_entries=2, show_spinner="Opening the corpus")
def _checkable(name: str, stamp: str) -> Checkable:
    return Checkable(library.load_corpus(name), stamp)


def checkable(name: str) -> Checkable:
    return _checkable(name, str(stamp_of(name)))


@dataclass
class Worklist:
    id: str
    entries: list[Question]
    batch: int = 0
    start: int | None = None  # the entry to open at, if not the first that is unchecked
    document: Document | None = None  # set if all entries are of one text


def go_to(key: str) -> None:
    """Make the list again, and open it at this spot."""
    address.visit().update({"correct.list_key": None, "correct.start": key})


def current_list() -> Worklist | None:
    return address.visit().get("correct.list")


def choose_list(state: Checkable, corrections: Corrections) -> Worklist:
    corpus = state.corpus
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = url.select("Check", "check", _SOURCES, kind="segments", pin=False)
        document = choose_document(corpus, width=230) if source == "document" else None
        # Most candidates are rightly rejected, so a text is quicker to read without them.
        default = [kind for kind in KINDS if kind != "candidate" or source == "unsure"]
        kinds = default
        if source == "full":
            drawn, kinds = choose_drawn_text(corpus.name), list(KINDS)
            document = state.documents[drawn] if drawn else None
        elif source != "hits":
            kinds = url.multiselect("Include", "kinds", KINDS, default, kind="pills", pin=False)

    def entries(documents: list[Document], unchecked: bool) -> Iterator[Question]:
        for each in documents:
            spots, decided = state.spots(each, corrections), corrections.of(each)
            if unchecked:
                spots = open_spots(each, spots, decided)
            accepted = {key for key, decision in decided.items() if decision.found}
            yield from ((each, x) for x in spots if x.kind in kinds or x.key in accepted)

    def queue() -> list[Question]:
        found = list(entries([*state.documents.values()], unchecked=True))
        if source == "unsure":
            return sorted(found, key=lambda entry: entry[1].certainty)
        return random.Random(corrections.count).sample(found, len(found))

    if document:
        whole = [state.documents[document.id]]
        return _worklist(state, [document.id, kinds], lambda: list(entries(whole, False)), whole[0])
    if source == "full":
        return _worklist(state, source, list)
    if source != "hits":
        return _worklist(state, [source, kinds], queue)
    query = choose_query(index := indexed(corpus.name), state.senses)

    def hits() -> list[Question]:
        wanted: dict[str, list] = {}
        for hit in find(index, query):
            wanted.setdefault(hit.document.id, []).append(hit.relation)
        found = []
        for name, relations in wanted.items():
            each = state.documents[name]
            decided = corrections.of(each)
            for spot in state.spots(each, corrections):
                relation = decided[spot.key].relation if spot.key in decided else spot.relation
                if relation and relation in relations:
                    found.append((each, spot))
        return found

    return _worklist(state, asdict(query), hits)


def _worklist(
    state: Checkable,
    choices: object,
    make: Callable[[], list[Question]],
    document: Document | None = None,
) -> Worklist:
    """The visit's list. It is made again only when the corpus or the `choices` change."""
    cache_key, visit = digest_of([state.stamp, choices]), address.visit()
    if not (worklist := current_list()) or visit.get("correct.list_key") != cache_key:
        entries = make()
        keys, key = [spot.key for _, spot in entries], visit.pop("correct.start", None)
        start = keys.index(key) if key in keys else None
        identity = digest_of([cache_key, start, keys, [each.id for each, _ in entries]])
        worklist = Worklist(identity, entries, (start or 0) // BATCH, start, document)
        visit["correct.list"] = worklist
        visit["correct.list_key"] = cache_key
    return worklist
