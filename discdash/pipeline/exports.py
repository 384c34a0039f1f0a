"""Analyses as JSON, CSV, DISRPT CoNLL-U or a list to read, written out one text at a time."""

import json
from collections.abc import Callable, Iterable, Iterator

import pandas as pd

from discdash.files.spreadsheet import safe_csv
from discdash.pipeline.result import Analysis

Named = Iterable[tuple[str, Analysis]]

_COLUMNS = ["file", "type", "sense", "probability", "sense_probability", "start", "end", "text"]
_COLUMNS += ["arg1_start", "arg1_end", "arg2_start", "arg2_end", "arg1", "arg2"]
_SHOWN = 40  # characters of each argument, in the list to read


def one_line(text: str) -> str:
    """No line ends, and no control characters for a terminal to act on."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def relation_table(name: str, analysis: Analysis) -> pd.DataFrame:
    """A row for each connective and each pair of sentences, in text order."""
    rows: list[dict[str, object]] = [
        {
            "type": "explicit",
            "sense": each.sense,
            "probability": each.probability,
            "sense_probability": each.sense_probabilities.get(each.sense),
            "start": each.start,
            "end": each.end,
            "text": one_line(each.text),
        }
        for each in analysis.connectives
    ]
    for pair in analysis.implicit:
        row = {"type": "implicit", "sense": pair.sense, "start": pair.arg2[0], "end": pair.arg2[0]}
        row |= dict.fromkeys(("probability", "sense_probability"), pair.probabilities[pair.sense])
        for side, (start, end) in (("arg1", pair.arg1), ("arg2", pair.arg2)):
            text = one_line(analysis.text[start:end])
            row |= {f"{side}_start": start, f"{side}_end": end, side: text}
        rows.append(row)
    table = pd.DataFrame(rows, columns=_COLUMNS).assign(file=name).sort_values(["start", "end"])
    whole = {column: "Int64" for column in _COLUMNS if column.endswith(("start", "end"))}
    return table.astype(whole).round(4)


def as_csv(analyses: Named) -> Iterator[str]:
    header = safe_csv(pd.DataFrame(columns=_COLUMNS))
    for at, (name, analysis) in enumerate(analyses):
        yield safe_csv(relation_table(name, analysis)).removeprefix(header if at else "")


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
        lines = [one_line(name)]
        for row in relation_table(name, analysis).to_dict("records"):
            place, words = f"{row['start']}-{row['end']}", row["text"]
            if row["type"] == "implicit":
                before = "..." * (len(row["arg1"]) > _SHOWN) + row["arg1"][-_SHOWN:]
                after = row["arg2"][:_SHOWN] + "..." * (len(row["arg2"]) > _SHOWN)
                place, words = row["start"], f"{before} | {after}"
            verdict = f"{row['type']}  {one_line(row['sense']):<11} {row['probability']:4.0%}"
            lines.append(f"{place:>13}  {verdict}  {words}")
        yield "\n".join(lines if lines[1:] else [*lines, "  No relation found."]) + "\n"


def as_conllu(analyses: Named) -> Iterator[str]:
    for name, analysis in analyses:
        yield "".join(f"{line}\n" for line in _conllu_lines(one_line(name), analysis))


def _conllu_lines(name: str, analysis: Analysis) -> Iterator[str]:
    """Connectives in the 2025 dialect. A pair's sense is a comment on its second sentence."""
    document = analysis.parsed.document
    labels: dict[int, str] = {}
    for each in analysis.connectives:
        labels |= dict.fromkeys(range(*each.words), "Conn=I-conn")
        labels[each.words[0]] = "Conn=B-conn" + f"|ConnSense={each.sense}" * bool(each.sense)
    implicit = {pair.words.arg2[0]: pair.sense for pair in analysis.implicit}
    yield f"# newdoc id = {name}"
    for index, sentence in enumerate(document.sentences):
        first = document.sentence_starts[index]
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
            start, end = analysis.parsed.offsets[first + at]
            misc = labels.get(first + at, "Conn=O") + "|SpaceAfter=No" * (at in sentence.glued)
            columns = (at + 1, form, lemma, upos, xpos, "_", head, relation, "_")
            yield "\t".join(map(str, (*columns, f"{misc}|TokenRange={start}:{end}")))
        yield ""


FORMATS: dict[str, Callable[[Named], Iterator[str]]] = {
    "text": as_text,
    "json": as_json,
    "csv": as_csv,
    "conllu": as_conllu,
}
