"""Analyses as JSON, CSV, CoNLL-U, CoNLL-2016 output or a list to read, one text at a time."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from discdash.corpus.formats.analyses import layout_of
from discdash.corpus.formats.conll2016_output import output_line
from discdash.corpus.formats.conll2016_senses import conll2016_sense
from discdash.corpus.formats.conllu_output import conllu_lines
from discdash.corpus.model import Relation, runs_of
from discdash.corpus.senses import TYPE_NAMES
from discdash.files.spreadsheet import safe_csv
from discdash.network.answers import cut_to, summed_to
from discdash.pipeline.batches import one_line
from discdash.pipeline.credit import credit_for
from discdash.pipeline.result import Analysis, Connective, FoundRelation, anchor_of

Named = Iterable[tuple[str, Analysis]]
Cells = dict[str, object]

_COLUMNS = ["file", "type", "sense", "probability", "sense_probability", "start", "end", "text"]
_COLUMNS += ["arg1_start", "arg1_end", "arg2_start", "arg2_end", "arg1", "arg2", "connective"]
_COLUMNS += ["level_2_sense", "level_2_probability", "alternative", "arg1_spans", "arg2_spans"]
_COLUMNS += ["group", "predicted_by", "fine_sense", "confidence"]
_SHOWN = 44  # characters from each end of a long argument, in the list to read


def _credit(analysis: Analysis) -> str:
    return credit_for(analysis.models, analysis.tier)


def _relation_cells(relation: FoundRelation | None) -> Cells:
    if relation is None:
        return {}
    row: Cells = {
        "connective": one_line(relation.connective_text),
        "level_2_sense": relation.sense,
        "level_2_probability": relation.probability,
        "alternative": relation.alternative,
        "fine_sense": relation.fine_sense,
        "confidence": relation.confidence,
    }
    for side in ("arg1", "arg2"):
        spans = getattr(relation, side)
        row |= {f"{side}_start": spans[0][0], f"{side}_end": spans[-1][1]}
        row[side] = one_line(getattr(relation, f"{side}_text"))
        row[f"{side}_spans"] = ";".join(f"{start}..{end}" for start, end in spans)
    return row


def _candidate_cells(kind: str, candidate: Connective) -> Cells:
    return {
        "type": kind,
        "sense": candidate.sense,
        "probability": candidate.probability,
        "sense_probability": candidate.sense_probabilities.get(candidate.sense),
        "start": candidate.start,
        "end": candidate.end,
        "text": one_line(candidate.text),
    }


def _implicit_cells(sense: str, probability: float, place: int) -> Cells:
    shares = dict.fromkeys(("probability", "sense_probability"), probability)
    return {"type": "implicit", "sense": sense, "start": place, "end": place, **shares}


def relation_table(name: str, analysis: Analysis, rejected: bool = False) -> pd.DataFrame:
    """A row for each connective and each pair of arguments with none, in text order."""
    signalled = {at: each for each in analysis.relations for at in each.words.connective_tokens}
    implicit = {each.words: each for each in analysis.relations if each.type == "implicit"}
    rows = [
        _candidate_cells(kind, each) | _relation_cells(signalled.get(each.words[0]))
        for kind, signals in (
            ("explicit", analysis.connectives),
            ("altlex", analysis.lexicalizations),
        )
        for each in signals
    ]
    rows += [_candidate_cells("rejected", each) for each in analysis.rejected if rejected]
    for pair in analysis.implicit:
        row = _relation_cells(implicit.pop(pair.words, None))
        for side, (start, end) in (("arg1", pair.arg1), ("arg2", pair.arg2)):
            text = one_line(analysis.document.words(getattr(pair.words, side)))
            row |= {f"{side}_start": start, f"{side}_end": end, side: text}
        rows.append(row | _implicit_cells(pair.sense, pair.probabilities[pair.sense], pair.arg2[0]))
    for inner in implicit.values():
        sense = cut_to(1, inner.sense)
        cells = _implicit_cells(sense, summed_to(1, inner.probabilities)[sense], inner.arg2[0][0])
        rows.append(cells | _relation_cells(inner))
    about = {"file": name, "group": analysis.document.genre, "predicted_by": _credit(analysis)}
    table = pd.DataFrame(rows, columns=_COLUMNS).assign(**about).sort_values(["start", "end"])
    whole = {column: "Int64" for column in _COLUMNS if column.endswith(("start", "end"))}
    return table.astype(whole).round(4)


def as_csv(analyses: Named, rejected: bool = False) -> Iterator[str]:
    header = safe_csv(pd.DataFrame(columns=_COLUMNS))
    for at, (name, analysis) in enumerate(analyses):
        yield safe_csv(relation_table(name, analysis, rejected)).removeprefix(header if at else "")


def as_json(analyses: Named) -> Iterator[str]:
    """For one text, with all that it takes to read back as a corpus."""
    for name, analysis in analyses:
        fields = {"file": name, **analysis.to_dict(), "predicted_by": _credit(analysis)}
        fields |= {"text": analysis.text, "document": layout_of(analysis.document)}
        yield json.dumps(fields) + "\n"


def as_json_list(analyses: Named) -> Iterator[str]:
    """For many texts: still one object, with a line for each."""
    yield '{"files": [\n'
    for at, line in enumerate(as_json(analyses)):
        yield ("," if at else "") + line
    yield "]}\n"


def as_text(analyses: Named) -> Iterator[str]:
    for name, analysis in analyses:
        rows = relation_table(name, analysis).astype(object).fillna("").to_dict("records")
        lines = [line for row in rows for line in _text_lines(row)] or ["  No relation found."]
        yield "\n".join([one_line(name), *lines]) + "\n"


def _text_lines(row: dict) -> Iterator[str]:
    """The percentage is the whole relation's, and is left out where there is none."""
    answer = one_line(row["fine_sense"] or row["sense"])
    if row["alternative"]:
        answer = f"unsure: {one_line(row['level_2_sense'])} or {one_line(row['alternative'])}"
    elif row["confidence"] != "":
        answer += f" {row['confidence']:.0%}"
    place, words = f"{row['start']}-{row['end']}", row["connective"] or row["text"]
    if row["type"] == "implicit":
        is_shown = row["connective"] and not row["alternative"]
        place, words = row["start"], f"({row['connective']})" if is_shown else ""
    yield f"{place:>13}  {row['type']}  {answer}  {words}".rstrip()
    if not row["arg1"]:
        return
    for side in ("arg1", "arg2"):
        text = row[side]
        shown = f"{text[:_SHOWN]} ... {text[-_SHOWN:]}" if len(text) > 2 * _SHOWN + 5 else text
        yield f"{side.capitalize():>23}  {shown}"


def as_conll2016(analyses: Named) -> Iterator[str]:
    """Token positions count the words of the same analysis as CoNLL-U."""
    for name, analysis in analyses:
        for relation in analysis.relations:
            sense = conll2016_sense(relation.words.senses[0])
            yield output_line(name, replace(relation.words, senses=(sense,))) + "\n"


def as_conllu(analyses: Named) -> Iterator[str]:
    for name, analysis in analyses:
        yield "".join(f"{line}\n" for line in _conllu_lines(one_line(name), analysis))


def _pdtb_item(relation: Relation) -> str:
    """As GUM writes a relation, so that the file reads back as a corpus."""

    def ranges(positions: Sequence[int]) -> str:
        return ",".join(f"{start + 1}-{end}" for start, end in runs_of(positions)) or "_"

    sense = "".join(relation.senses[:1])
    names = (TYPE_NAMES[relation.type], sense or "_", relation.connective or "_")
    parts = (relation.connective_tokens, *relation.roles)
    return ":".join([*(re.sub("[:;|]", " ", one_line(x)) for x in names), *map(ranges, parts)])


def _conllu_lines(name: str, analysis: Analysis) -> Iterator[str]:
    """A pair's sense is also a comment on its second sentence."""
    items: dict[int, list[str]] = {}
    for relation in analysis.document.relations:
        items.setdefault(anchor_of(relation), []).append(_pdtb_item(relation))
    misc = {at: f"PDTB={';'.join(each)}" for at, each in items.items()}
    for at, sense in ((each.words[0], each.sense) for each in analysis.connectives if each.sense):
        misc[at] = "|".join(filter(None, [f"ConnSense={sense}", misc.get(at)]))
    comments = {pair.words.arg2[0]: f"implicit = {pair.sense}" for pair in analysis.implicit}
    return conllu_lines(replace(analysis.document, id=name), _credit(analysis), comments, misc)


FORMATS: dict[str, Callable[[Named], Iterator[str]]] = {
    "text": as_text,
    "json": as_json,
    "csv": as_csv,
    "conllu": as_conllu,
    "conll2016": as_conll2016,
}
