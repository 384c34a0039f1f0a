"""The server's side of the corrector: a batch of spots goes out, and decisions come back.

The browser repeats each decision until it is acknowledged, so none is lost between quick keys.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from discdash.corpus import library
from discdash.corpus.model import Decision, Document, Relation, ordered_labels, runs_of
from discdash.corpus.senses import SECOND_LEVEL, THIRD_LEVEL, TYPE_NAMES, by_level
from discdash.errors import DiscdashError, require_choice
from discdash.texts.corrections import Corrections, Decided, decide, text_key, undecide, undo
from discdash.texts.spots import Spot, as_decided, proposals, settle
from discdash.ui.correct.lists import BATCH, Checkable, Question, Worklist, checkable, current_list
from discdash.ui.texts.concordance import STYLE
from discdash.ui.widgets.colours import sense_colours
from discdash.ui.widgets.text import show_error

_HERE = Path(__file__).parent
_KEY = "corrector"
_CONTEXT = 2  # sentences on each side, into which an argument can grow
_FINER = {sense: [x for x in THIRD_LEVEL if x.startswith(f"{sense}.")] for sense in SECOND_LEVEL}


def show_corrector(state: Checkable, corrections: Corrections, worklist: Worklist) -> None:
    with st.container():
        if problem := st.session_state.pop("correct.problem", None):
            show_error(f"A correction was not saved. {problem}")
    first = worklist.batch * BATCH
    entries = worklist.entries[first : first + BATCH]
    items: list[dict[str, Any]] = []
    passages: list[dict[str, Any]] = []
    settled: dict[str, tuple[Decided, dict[str, Relation]]] = {}
    # One text is shown as one passage. In any other list, each entry has its own.
    groups = [entries] if worklist.document else [[entry] for entry in entries]
    for group in groups:
        documents, spots = zip(*group, strict=True)
        document = documents[0]
        if document.id not in settled:
            decided = corrections.of(document)
            settled[document.id] = decided, settle(document, decided)[1] if decided else {}
        decided, displaced = settled[document.id]
        keys = [spot.key for spot in spots]
        proposed = _proposals(
            document, spots, state.corpus.language, state.stamp, document.id, keys
        )
        where = {"passage": len(passages), "text": text_key(document)}
        for spot, proposal in zip(spots, proposed, strict=True):
            item = _item(document, spot, proposal, decided.get(spot.key))
            if winner := displaced.get(spot.key):
                item["answer"] += _why_not_counted(document, winner)
            items.append(item | where)
        own = (decided[key].relation for key in keys if key in decided)
        passages.append(_passage(document, [*proposed, *filter(None, own)]))
    offered = [*state.senses, *(sense for item in items for sense in item["shares"])]
    data = {
        "corpus": state.corpus.name,
        "list": worklist.id,
        "first": first,
        "start": worklist.start,
        "finer": _FINER,
        "total": len(worklist.entries),
        "items": items,
        "passages": passages,
        "senses": sense_colours(ordered_labels(offered)),
        "acknowledged": _acknowledged(),
    }
    st.html(STYLE)
    st.html(_HERE / "corrector.css")
    # Registered on each run, because a registration lasts only as long as its Streamlit runtime.
    corrector = st.components.v2.component(
        "discdash_corrector",
        html=(_HERE / "corrector.html").read_text(encoding="utf-8"),
        js=(_HERE / "corrector.js").read_text(encoding="utf-8"),
        isolate_styles=False,
    )
    corrector(key=_KEY, data=data, on_sent_change=lambda: receive(st.session_state[_KEY]["sent"]))


@st.cache_data(max_entries=500, show_spinner=False)
def _proposals(
    _document: Document, _spots: Sequence[Spot], language: str, *identity: object
) -> list[Relation]:
    return proposals(_document, _spots, language)


def _reading(relation: Relation) -> dict[str, Any]:
    sense = next(iter(by_level(dict.fromkeys(relation.senses[:1], 1), 2)), "")
    roles = [runs_of(each) for each in relation.roles]
    return {"holds": True, "sense": sense, "fine": relation.sense(3) or "", "roles": roles}


def _why_not_counted(document: Document, winner: Relation) -> str:
    if winner.connective_tokens:
        return f" It does not count beside your “{document.words(winner.connective_tokens)}”."
    return " Unless you accept it, your decision on these arguments holds instead."


def _item(
    document: Document, spot: Spot, proposal: Relation, decision: Decision | None
) -> dict[str, Any]:
    state = None
    if decision:
        state = _reading(decision.found or proposal) | {"holds": decision.found is not None}
    return {
        "document": document.id,
        "spot": spot.key,
        "tokens": spot.tokens,
        "position": spot.position,
        "title": f"“{document.words(spot.tokens)}”" if spot.tokens else "No connective",
        "answer": _answer(spot),
        "shares": spot.senses,
        "proposal": _reading(proposal) | {"holds": spot.found is not None},
        "state": state,
    }


def _answer(spot: Spot) -> str:
    relation, verdict = spot.relation, spot.verdict
    as_connective = f" ({verdict.probability:.0%} that it is a connective)" if verdict else ""
    if relation is None and verdict and verdict.probability > 0.5:
        return f"The model chose overlapping words, or found no arguments{as_connective}."
    if relation is None:
        return f"The model sees no relation{as_connective}."
    name = TYPE_NAMES.get(relation.type, "Untyped")
    sense = _reading(relation)["sense"] or "no sense"
    if relation.origin != "predicted":
        return f"The corpus has: {name}, {sense}."
    if not relation.senses:
        return f"The model sees no relation ({name}, {spot.certainty:.0%})."
    shares, top = spot.senses, sense.partition(".")[0]
    if shares.get(sense, 1) < max(shares.values(), default=0):
        together = by_level(shares, 1)[top]
        return f"The model says {sense}{as_connective}: the {top} senses add up to {together:.0%}."
    if relation.confidence is not None:
        as_connective = f" ({relation.confidence:.0%} that all of it is right)"
    return f"The model says {relation.sense(3) or sense}{as_connective}."


def _passage(document: Document, relations: Sequence[Relation]) -> dict[str, Any]:
    marked = [at for each in relations for at in (*each.arg1, *each.arg2, *each.connective_tokens)]
    first = max(document.locate(min(marked))[0] - _CONTEXT, 0)
    end = min(document.locate(max(marked))[0] + _CONTEXT + 1, len(document.sentences))
    opening = set(document.paragraph_starts) - {first}
    words = []
    for index, sentence in enumerate(document.sentences[first:end], first):
        for at, form in enumerate(sentence.forms):
            gap = "" if at - 1 in sentence.glued else " "
            words.append(["\n" if at == 0 and index in opening else gap, form])
    return {"first": document.sentence_starts[first], "words": words}


def _acknowledged() -> dict[str, int]:
    """The number of the last decision that was dealt with, for each loading of the page."""
    return st.session_state.setdefault("correct.acknowledged", {})


def receive(message: Mapping[str, Any] | None) -> None:
    if not message:
        return
    worklist, done = current_list(), _acknowledged()
    for action in message["actions"]:
        if action["number"] > done.get(message["client"], 0):
            try:
                with library.lock():  # or the text might change between the check and the saving
                    _save(message["client"], action, worklist.entries if worklist else [])
            except (DiscdashError, OSError) as error:
                st.session_state["correct.problem"] = str(error)
            done[message["client"]] = action["number"]
    if worklist and message["list"] == worklist.id:
        worklist.batch = max(min(int(message["cursor"]), len(worklist.entries) - 1), 0) // BATCH


def _save(client: str, action: Mapping[str, Any], listed: Sequence[Question]) -> None:
    """An action names its own corpus, text and spot, so it outlasts a restart of the server."""
    require_choice("corpus", name := action["corpus"], library.corpus_names())
    state, key, reading = checkable(name), action["spot"], action["state"]
    document, corrections = state.documents.get(action["document"]), Corrections(name)
    known = state.spots(document, corrections) if document else []
    known += [spot for each, spot in listed if spot.key == key and each is document]
    spot = next((each for each in known if each.key == key), None)
    if not (document and spot) or action["text"] != text_key(document):
        raise DiscdashError("The corpus has changed since this page was drawn. Check it again.")
    step = f"{client} {action['number']}"
    if action.get("undoes"):
        undo(name, f"{client} {action['undoes']}")
    elif reading is None:
        undecide(name, document, key, step)
    elif not reading["holds"]:
        decide(name, document, key, None, step)
    else:
        earlier = decision.found if (decision := corrections.of(document).get(key)) else None
        sense = reading["sense"]
        require_choice("sense", sense, [*state.senses, *spot.senses])
        if reading.get("fine") in _FINER.get(sense, ()):
            sense = reading["fine"]
        size = len(document.forms)
        arg1, arg2 = (
            [at for start, end in runs for at in range(max(start, 0), min(end, size))]
            for runs in reading["roles"]
        )
        decide(name, document, key, as_decided(document, spot, sense, arg1, arg2, earlier), step)
