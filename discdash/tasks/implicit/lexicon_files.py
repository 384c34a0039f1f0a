"""Readers for the lexicons: NLTK's stand-ins, and the originals as they are distributed."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from discdash.errors import DiscdashError
from discdash.files.decoding import decode_text

_Listing = Iterator[tuple[str, Iterable[str]]]


def _merged(listing: _Listing) -> dict[str, list[str]]:
    entries = defaultdict[str, set[str]](set)
    for word, classes in listing:
        entries[word.strip().lower()].update(classes)
    return {word: sorted(entries[word]) for word in sorted(entries) if word and entries[word]}


def _verbnet() -> _Listing:
    from nltk.corpus import verbnet

    for lemma in verbnet.lemmas():
        # give-13.1-1 is a subclass of Levin's 13.1.
        yield lemma, [verbnet.shortid(found).split("-")[0] for found in verbnet.classids(lemma)]


def _opinion_lexicon() -> _Listing:
    from nltk.corpus import opinion_lexicon

    yield from ((word, ["positive"]) for word in opinion_lexicon.positive())
    yield from ((word, ["negative"]) for word in opinion_lexicon.negative())


def _wordnet() -> _Listing:
    from nltk.corpus import wordnet

    for lemma in wordnet.all_lemma_names("v"):
        # Senses come by frequency; all of them would put common verbs in every class.
        yield lemma, [sense.synset().lexname() for sense in wordnet.lemmas(lemma, "v")[:2]]


def read_stand_in(name: str) -> dict[str, list[str]]:
    return _merged({"levin": _verbnet, "mpqa": _opinion_lexicon, "inquirer": _wordnet}[name]())


def _malformed(path: Path, number: int, expected: str) -> DiscdashError:
    return DiscdashError(f"{path}, line {number}: expected {expected}. Is this the right lexicon?")


def _levin(lines: list[str], path: Path) -> _Listing:
    """A verb with its classes on each line, or a class's number and name above its verbs."""
    heading = None
    for number, line in enumerate(lines, 1):
        line = line.replace('"', "").strip()
        if not line or line.startswith("#"):
            continue
        if entry := re.fullmatch(r"(\D+?)[\s:,;]+(\d[\d.,;\s]*)", line):
            yield entry[1], re.findall(r"\d+(?:\.\d+)*", entry[2])
        elif opening := re.fullmatch(r"(\d+(?:\.\d+)*)\.?(?:[\s:]+\D*)?", line):
            heading = opening[1]
        elif heading and not re.search(r"\d", line):
            yield from ((verb, [heading]) for verb in re.findall(r"\w[\w'-]*", line))
        else:
            raise _malformed(path, number, "a verb and its class numbers, as in 'give: 13.1'")


def _mpqa(lines: list[str], path: Path) -> _Listing:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        fields = dict(re.findall(r"(\w+)=(\S+)", line))
        if not {"word1", "priorpolarity"} <= fields.keys():
            raise _malformed(path, number, "word1=... and priorpolarity=...")
        polarity = fields["priorpolarity"]
        named = {"both": ["positive", "negative"], "weakneg": ["negative"]}
        yield fields["word1"], named.get(polarity, [polarity])


def _inquirer(lines: list[str], path: Path) -> _Listing:
    for start, line in enumerate(lines):
        if opening := re.match(r'\s*"?entry"?\s*([\t,;])', line, re.IGNORECASE):
            header, *rows = csv.reader(lines[start:], delimiter=opening[1])
            break
    else:
        raise _malformed(path, 1, "a table, saved as CSV, whose first column is Entry")
    names = [name.strip() for name in header]
    for row in filter(None, rows):
        marked = (name for name, cell in zip(names, row, strict=False) if cell.strip())
        tags = [n for n in marked if n.lower() not in ("entry", "source", "othtags", "defined")]
        yield row[0].split("#")[0], tags


def read_original(name: str, path: Path) -> dict[str, list[str]]:
    lines = decode_text(path.read_bytes(), str(path)).splitlines()
    entries = _merged({"levin": _levin, "mpqa": _mpqa, "inquirer": _inquirer}[name](lines, path))
    if not entries:
        raise DiscdashError(f"{path} has no entries. Is this the right file?")
    return entries
