"""JSON objects, one to a line or all in one array."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.report import Defect, Place

_BETWEEN = re.compile(r"[\s,\[\]\ufeff]*")
_REMEDY = "Write one JSON object on each line."


def refuse(defect: Defect) -> None:
    raise defect


def json_records(
    file: SourceFile, set_aside: Callable[[Defect], None] = refuse
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each JSON object in the file, as (line number, object)."""
    text, decoder = file.text(), json.JSONDecoder()
    line, end, start = 1, 0, 0
    while (between := _BETWEEN.match(text, end)) and between.end() < len(text):
        line += text.count("\n", start, between.end())
        start = between.end()
        try:
            record, end = decoder.raw_decode(text, start)
            cause = "" if isinstance(record, dict) else "this JSON value is not an object"
        except json.JSONDecodeError as error:
            cause = f"not valid JSON ({error.msg})"
        except (RecursionError, ValueError):
            cause = "the JSON is nested too deeply, or has a huge number"
        if not cause:
            yield line, record
            continue
        defect = Place(file.name, line).defect("malformed JSON", cause, _REMEDY)
        if not text.lstrip().startswith('{"'):  # not one to a line: where the next starts is unsure
            raise defect
        set_aside(defect)
        end = text.find("\n", start) + 1 or len(text)
