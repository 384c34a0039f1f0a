"""Tell what a file holds from its first lines."""

import re
from enum import Enum, auto

from discdash.corpus.formats.sources import SourceFile


class Kind(Enum):
    CONLLU = auto()  # also DISRPT's .tok
    RELS = auto()
    TREES = auto()
    STANDOFF = auto()
    PDTB2_PIPES = auto()
    PDTB2_CSV = auto()
    CONLL_RELATIONS = auto()
    CONLL_PARSES = auto()
    ANALYSES = auto()  # discdash's own JSON
    WORKBOOK = auto()
    JSON_TABLE = auto()
    TEXT = auto()  # a delimited table, a standoff corpus's raw text, or anything else
    BINARY = auto()


_BY_SUFFIX = {
    ".conllu": Kind.CONLLU,
    ".tok": Kind.CONLLU,
    ".rels": Kind.RELS,
    ".mrg": Kind.TREES,
    ".ptb": Kind.TREES,
    ".pipe": Kind.PDTB2_PIPES,
    ".jsonl": Kind.JSON_TABLE,
}
_SPAN = re.compile(r"\d\s*\.\.\s*\d")
_TREE = re.compile(r"(?:\*x\*.*\n|\s)*\(\s*[\w-]*\s*\(")
_ANALYSIS = re.compile(
    r'\s*(\{\s*"files"\s*:\s*\[\s*)?\{\s*"file"\s*:\s*".*?",\s*"(relations|connectives)"\s*:\s*\['
)
_KEYS_OF_CANDIDATES = ("verdicts", "sense_probabilities")
_WORD_LINE = re.compile(r"\d+(?:[-.]\d+)?\t")


def kind_of(file: SourceFile) -> Kind:
    if file.head(2) == b"PK" and b"\0" in file.head(30):
        return Kind.WORKBOOK if file.path.suffix.lower() != ".zip" else Kind.BINARY
    text = file.opening()
    if "\0" in text:
        return Kind.BINARY
    lines = [line.strip() for line in text.split("\n") if line.strip()][:400]
    if not lines:
        return Kind.TEXT
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _json_kind(text)
    if _TREE.match(text):
        return Kind.TREES
    header = set(re.split(r'[\t,;"\s]+', "\t".join(lines[:5]).lower()))
    if {"doc", "unit1_toks", "unit2_toks"} <= header:
        return Kind.RELS
    if {"arg1_rawtext", "arg1_spanlist", "connheadsemclass1"} <= header:
        return Kind.PDTB2_CSV
    by_suffix = _BY_SUFFIX.get(file.path.suffix.lower(), Kind.TEXT)
    first = next((line for line in lines if not line.startswith("#")), "")
    if _WORD_LINE.match(first) and (first.count("\t") == 9 or by_suffix is Kind.CONLLU):
        return Kind.CONLLU
    for line in lines[:20]:
        fields = line.split("|")
        if len(fields) >= 35 and fields[1].strip().isdecimal() and fields[2].strip().isdecimal():
            return Kind.PDTB2_PIPES
        if len(fields) >= 21 and _SPAN.search(line):
            return Kind.STANDOFF
    return by_suffix  # a file that is damaged at its start still goes to a reader that can say how


def _json_kind(text: str) -> Kind:
    if _ANALYSIS.match(text) or all(f'"{key}"' in text for key in _KEYS_OF_CANDIDATES):
        return Kind.ANALYSES
    if '"sentences"' in text and re.search('"(parsetree|dependencies|PartOfSpeech)"', text):
        return Kind.CONLL_PARSES
    if '"DocID"' in text and re.search(r'"Arg1"\s*:\s*\{', text):
        return Kind.CONLL_RELATIONS
    return Kind.JSON_TABLE
