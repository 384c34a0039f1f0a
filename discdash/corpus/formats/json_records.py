"""JSON objects, one to a line or all in one array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.report import Place

_BETWEEN = re.compile(r"[\s,\[\]\ufeff]*")
_REMEDY = "Write one JSON object on each line."


def json_records(file: SourceFile) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object, after the line that it starts on."""
    text, decoder = file.text(), json.JSONDecoder()
    line, end, start = 1, 0, 0
    while (between := _BETWEEN.match(text, end)) and between.end() < len(text):
        line += text.count("\n", start, between.end())
        start = between.end()
        place = Place(file.name, line)
        try:
            record, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise place.error(f"not valid JSON ({error.msg})", _REMEDY) from None
        except (RecursionError, ValueError):
            raise place.error(
                "the JSON is nested too deeply, or has a huge number", _REMEDY
            ) from None
        if not isinstance(record, dict):
            raise place.error("this JSON value is not an object", _REMEDY)
        yield line, record
