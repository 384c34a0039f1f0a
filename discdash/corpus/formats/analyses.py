"""The JSON that `discdash analyze` writes, for one text or for many."""

from collections.abc import Sequence
from typing import Any

from discdash.corpus.formats.drafts import Draft, DraftRelation
from discdash.corpus.formats.json_records import json_records
from discdash.corpus.formats.reader_input import Reading
from discdash.corpus.formats.recognition import Kind
from discdash.corpus.model import Document, Span, Verdict
from discdash.corpus.predicted import predicted_note
from discdash.corpus.raw_text import tokens_in
from discdash.corpus.report import Place
from discdash.syntax.sentence import Sentence

_AGAIN = "Analyse the texts again, or add them with: discdash corpus add NAME FOLDER --texts"


def layout_of(document: Document) -> dict[str, Any]:
    """What the JSON needs, besides the text and the answers, to be read back.

    A token is its span, followed by its form where the text spells that differently.
    """
    tokens = [
        [start, end] if document.text[start:end] == form else [start, end, form]
        for (start, end), form in zip(document.offsets, document.forms, strict=True)
    ]
    starts = document.sentence_starts
    return {
        "id": document.id,
        "group": document.genre,
        "sentences": starts[:-1],
        "paragraphs": document.paragraph_starts,
        "headings": document.headings,
        "tokens": tokens,
        "glued": [
            first + at
            for first, sentence in zip(starts, document.sentences, strict=False)
            for at in sorted(sentence.glued)
        ],
        "unrelated": [
            {
                "type": each.type,
                "arg1": document.characters(each.roles[0]),
                "arg2": document.characters(each.roles[1]),
                "probabilities": {k: round(v, 6) for k, v in each.probabilities.items()},
            }
            for each in document.relations
            if not each.senses
        ],
    }


def read_analyses(reading: Reading) -> list[Draft]:
    drafts = []
    for file in reading.each(reading.of_kind(Kind.ANALYSES)):
        for line, record in json_records(file):
            place = Place(file.name, line)
            try:
                drafts += [_draft(each, place, reading) for each in record.get("files", [record])]
            except (LookupError, TypeError, ValueError, AttributeError) as error:
                cause = f"this analysis is incomplete or was altered ({error!r})"
                raise place.error(cause, _AGAIN) from None
    return drafts


def _draft(record: dict[str, Any], place: Place, reading: Reading) -> Draft:
    if "document" not in record:
        raise place.error("this analysis, from an earlier discdash, does not hold its text", _AGAIN)
    text, layout = record["text"], record["document"]
    reading.note(predicted_note(record["predicted_by"]))
    offsets = [(int(token[0]), int(token[1])) for token in layout["tokens"]]
    if any(not 0 <= start <= end <= len(text) for start, end in offsets):
        raise ValueError("a token lies outside the text")
    forms = [str(x[2]) if len(x) > 2 else text[x[0] : x[1]] for x in layout["tokens"]]
    draft = Draft(str(layout["id"]), place, _sentences(forms, layout), genre=str(layout["group"]))
    draft.text, draft.offsets, draft.is_predicted = text, offsets, True
    draft.paragraph_starts, draft.headings = (
        [at for at in layout[key] if 0 <= at < len(draft.sentences)]
        for key in ("paragraphs", "headings")
    )

    def span_of(candidate: dict[str, Any]) -> Span:
        tokens = tokens_in(offsets, [(candidate["start"], candidate["end"])])
        return tokens[0], tokens[-1] + 1

    draft.connectives = [span_of(each) for each in record["connectives"]]
    draft.verdicts = [
        Verdict(span_of(each), each["probability"], each["verdicts"], each["sense_probabilities"])
        for each in (*record["connectives"], *record["rejected"])
    ]
    for each in (*record["relations"], *layout["unrelated"]):
        with reading.row(place):
            arg1, arg2 = (tokens_in(offsets, each[role]) for role in ("arg1", "arg2"))
            sense = str(each.get("fine_sense") or each.get("sense", ""))
            entry = DraftRelation(place, str(each["type"]), [sense], arg1, arg2)
            entry.confidence = each.get("confidence")
            entry.connective = str(each.get("connective_text", ""))
            entry.connective_tokens = tokens_in(offsets, each.get("connective", ()))
            entry.probabilities = dict(each.get("probabilities", {}))
            draft.entries.append(entry)
    return draft


def _sentences(forms: Sequence[str], layout: dict[str, Any]) -> list[Sentence]:
    starts, glued = sorted({0, *layout["sentences"]}), set(layout["glued"])
    return [
        Sentence(
            tuple(forms[start:end]),
            glued=frozenset(at - start for at in range(start, end) if at in glued),
        )
        for start, end in zip(starts, [*starts[1:], len(forms)], strict=True)
    ]
