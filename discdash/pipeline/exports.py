"""Analyses as JSON, CSV, CoNLL-U, CoNLL-2016 output or a list to read, one text at a time."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from discdash.corpus.formats.conll2016_output import output_line
from discdash.corpus.model import Relation, runs_of
from discdash.corpus.senses import by_level
from discdash.files.spreadsheet import safe_csv
from discdash.pipeline.result import Analysis, Connective, FoundRelation, anchor_of

Named = Iterable[tuple[str, Analysis]]
Row = dict[str, object]

_COLUMNS = ["file", "type", "sense", "probability", "sense_probability", "start", "end", "text"]
_COLUMNS += ["arg1_start", "arg1_end", "arg2_start", "arg2_end", "arg1", "arg2", "connective"]
_COLUMNS += ["level_2_sense", "level_2_probability", "alternative", "arg1_spans", "arg2_spans"]
_SHOWN = 44  # characters from each end of a long argument, in the list to read


def one_line(text: str) -> str:
    """No line ends, and no control characters for a terminal to act on."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def _relation_cells(relation: FoundRelation | None) -> Row:
    if relation is None:
        return {}
    row: Row = {
        "connective": one_line(relation.connective_text),
        "level_2_sense": relation.sense,
        "level_2_probability": relation.probability,
        "alternative": relation.alternative,
    }
    for side in ("arg1", "arg2"):
        spans = getattr(relation, side)
        row |= {f"{side}_start": spans[0][0], f"{side}_end": spans[-1][1]}
        row[side] = one_line(getattr(relation, f"{side}_text"))
        row[f"{side}_spans"] = ";".join(f"{start}..{end}" for start, end in spans)
    return row


def _candidate_cells(kind: str, candidate: Connective) -> Row:
    return {
        "type": kind,
        "sense": candidate.sense,
        "probability": candidate.probability,
        "sense_probability": candidate.sense_probabilities.get(candidate.sense),
        "start": candidate.start,
        "end": candidate.end,
        "text": one_line(candidate.text),
    }


def _implicit_cells(sense: str, probability: float, place: int) -> Row:
    shares = dict.fromkeys(("probability", "sense_probability"), probability)
    return {"type": "implicit", "sense": sense, "start": place, "end": place, **shares}


def relation_table(name: str, analysis: Analysis, rejected: bool = False) -> pd.DataFrame:
    """A row for each connective and each pair of arguments with none, in text order."""
    signalled = {at: each for each in analysis.relations for at in each.words.connective_tokens}
    implicit = {each.words: each for each in analysis.relations if each.type == "implicit"}
    rows = [
        _candidate_cells("explicit", each) | _relation_cells(signalled.get(each.words[0]))
        for each in analysis.connectives
    ]
    rows += [_candidate_cells("rejected", each) for each in analysis.rejected if rejected]
    for pair in analysis.implicit:
        row = _relation_cells(implicit.pop(pair.words, None))
        for side, (start, end) in (("arg1", pair.arg1), ("arg2", pair.arg2)):
            text = one_line(analysis.document.words(getattr(pair.words, side)))
            row |= {f"{side}_start": start, f"{side}_end": end, side: text}
        rows.append(row | _implicit_cells(pair.sense, pair.probabilities[pair.sense], pair.arg2[0]))
    for inner in implicit.values():
        sense = inner.sense.split(".")[0]
        cells = _implicit_cells(sense, by_level(inner.probabilities)[sense], inner.arg2[0][0])
        rows.append(cells | _relation_cells(inner))
    table = pd.DataFrame(rows, columns=_COLUMNS).assign(file=name).sort_values(["start", "end"])
    whole = {column: "Int64" for column in _COLUMNS if column.endswith(("start", "end"))}
    return table.astype(whole).round(4)


def as_csv(analyses: Named, rejected: bool = False) -> Iterator[str]:
    header = safe_csv(pd.DataFrame(columns=_COLUMNS))
    for at, (name, analysis) in enumerate(analyses):
        yield safe_csv(relation_table(name, analysis, rejected)).removeprefix(header if at else "")


def as_json(analyses: Named) -> Iterator[str]:
    """For one text."""
    for name, analysis in analyses:
        yield json.dumps({"file": name, **analysis.to_dict()}) + "\n"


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
    sense = one_line(row["level_2_sense"] or row["sense"])
    share = row["level_2_probability"] or row["sense_probability"] or row["probability"]
    place, words = f"{row['start']}-{row['end']}", row["text"]
    if row["type"] == "implicit":
        place, words = row["start"], f"({row['connective']})" * bool(row["connective"])
    doubt = f"  unsure: or {one_line(row['alternative'])}" * bool(row["alternative"])
    yield f"{place:>13}  {row['type']}  {sense} {share:.0%}  {words}{doubt}".rstrip()
    for side in ("arg1", "arg2") if row["arg1"] else ():
        text = row[side]
        shown = f"{text[:_SHOWN]} ... {text[-_SHOWN:]}" if len(text) > 2 * _SHOWN + 5 else text
        yield f"{side.capitalize():>23}  {shown}"


def as_conll2016(analyses: Named) -> Iterator[str]:
    """Token positions count the words of the same analysis as CoNLL-U."""
    for name, analysis in analyses:
        relations = (replace(each.words, senses=(each.sense,)) for each in analysis.relations)
        yield "".join(f"{output_line(name, each)}\n" for each in relations)


def as_conllu(analyses: Named) -> Iterator[str]:
    for name, analysis in analyses:
        yield "".join(f"{line}\n" for line in _conllu_lines(one_line(name), analysis))


def _pdtb_item(relation: Relation) -> str:
    """As GUM writes a relation, so that the file reads back as a corpus."""

    def ranges(positions: Sequence[int]) -> str:
        return ",".join(f"{start + 1}-{end}" for start, end in runs_of(positions)) or "_"

    names = (relation.type.capitalize(), relation.senses[0], relation.connective or "_")
    parts = (relation.connective_tokens, *relation.roles)
    return ":".join([*(re.sub("[:;|]", " ", one_line(x)) for x in names), *map(ranges, parts)])


def _conllu_lines(name: str, analysis: Analysis) -> Iterator[str]:
    """Connectives in DISRPT's 2025 dialect. A pair's sense is a comment on its second sentence."""
    document = analysis.document
    labels: dict[int, str] = {}
    for each in analysis.connectives:
        labels |= dict.fromkeys(range(*each.words), "Conn=I-conn")
        labels[each.words[0]] = "Conn=B-conn" + f"|ConnSense={each.sense}" * bool(each.sense)
    items: dict[int, list[str]] = {}
    for found in analysis.relations:
        items.setdefault(anchor_of(found.words), []).append(_pdtb_item(found.words))
    implicit = {pair.words.arg2[0]: pair.sense for pair in analysis.implicit}
    opening = {each.start for each in document.paragraphs}
    yield f"# newdoc id = {name}"
    for index, sentence in enumerate(document.sentences):
        first = document.sentence_starts[index]
        yield from ["# newpar"] * (index in opening)
        yield f"# sent_id = {name.replace(' ', '_')}-{index + 1}"
        yield f"# text = {sentence.text}"
        if first in implicit:
            yield f"# implicit = {one_line(implicit[first])}"
        for at, form in enumerate(sentence.forms):
            lemma, upos, xpos, relation = (
                (layer[at] if layer else "") or "_"
                for layer in (sentence.lemmas, sentence.upos, sentence.xpos, sentence.deprels)
            )
            head = sentence.heads[at] + 1 if sentence.heads else "_"
            start, end = document.offsets[first + at]
            misc = labels.get(first + at, "Conn=O")
            misc += f"|PDTB={';'.join(items[first + at])}" if first + at in items else ""
            misc += "|SpaceAfter=No" * (at in sentence.glued)
            columns = (at + 1, form, lemma, upos, xpos, "_", head, relation, "_")
            yield "\t".join(map(str, (*columns, f"{misc}|TokenRange={start}:{end}")))
        yield ""


FORMATS: dict[str, Callable[[Named], Iterator[str]]] = {
    "text": as_text,
    "json": as_json,
    "csv": as_csv,
    "conllu": as_conllu,
    "conll2016": as_conll2016,
}
