"""How a corpus says that its relations are a model's answers, and whose."""

from discdash.corpus.model import Corpus

_OPENING = "These relations are predicted, not annotated, by "


def predicted_note(credit: str) -> str:
    """One of a corpus's notes. `credit` names the models, and says how accurate they are."""
    return f"{_OPENING}{credit}."


def is_predicted_note(note: str) -> bool:
    return note.startswith(_OPENING)


def predicted_by(corpus: Corpus) -> str:
    """The credit in the corpus's notes; empty for an annotated corpus."""
    notes = filter(is_predicted_note, corpus.notes)
    return "; and ".join(note.removeprefix(_OPENING).removesuffix(".") for note in notes)


def prediction_warning(corpus: Corpus) -> str | None:
    if not predicted_by(corpus):
        return None
    origins = [each.origin for document in corpus.documents for each in document.relations]
    if "predicted" not in origins:
        return None
    return (
        f"{origins.count('predicted'):,} of this corpus's {len(origins):,} relations are "
        "uncorrected predictions. An experiment on them learns the model's own answers, and its "
        "scores measure agreement with that model, not accuracy. Correct them, and use a snapshot."
    )
