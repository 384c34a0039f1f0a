"""The ways that files write spans."""

import re

from discdash.corpus.limits import MAX_ARGUMENT_TOKENS
from discdash.corpus.model import Span
from discdash.corpus.report import Place

_TOKEN_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?")
_CHARACTER_RANGE = re.compile(r"\s*(\d{1,9})\s*\.\.\s*(\d{1,9})\s*")


def token_positions(written: str, place: Place) -> list[int]:
    """`197,199-210` counts from 1 and includes its ends; the positions count from 0."""
    if written.strip() in ("", "_"):
        return []
    positions: list[int] = []
    for part in written.split(","):
        match = _TOKEN_RANGE.fullmatch(part)
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
            raise place.defect(
                "malformed span", f"{written[:40]!r} is not a token span", "Write it like 3,5-12."
            )
        first, last = int(match[1]), int(match[2] or match[1])
        if len(positions) + last - first >= MAX_ARGUMENT_TOKENS:
            raise place.defect(
                "malformed span",
                f"the span {written[:40]!r} is past the limit of {MAX_ARGUMENT_TOKENS:,} tokens",
                "Correct it.",
            )
        positions += range(first - 1, last)
    return positions


def character_spans(written: str, place: Place) -> list[Span]:
    """`1065..1086;1114..1124` counts from 0 and excludes its ends."""
    spans = []
    for part in written.split(";"):
        if part.strip() in ("", "_"):
            continue
        match = _CHARACTER_RANGE.fullmatch(part)
        if not match or int(match[1]) > int(match[2]):
            raise place.defect(
                "malformed span",
                f"{written[:40]!r} is not a character span",
                "Write it like 10..25;31..40.",
            )
        spans.append((int(match[1]), int(match[2])))
    return spans
