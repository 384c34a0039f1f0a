"""A text to analyse, and what is known about its format."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    text: str  # as given, or as extracted from a .docx or a PDF
    markup: str = ""  # plain, markdown or html; without one, the text itself tells
    extracted: bool = False
    notes: tuple[str, ...] = ()  # what the user should be told about how it was read
