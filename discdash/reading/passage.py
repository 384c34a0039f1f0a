"""A piece of text, cut out or rewritten, that knows each character's offsets in the original."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import unescape

_ENTITY = re.compile(r"&#?\w{1,32};?")


@dataclass(frozen=True)
class Passage:
    text: str
    starts: Sequence[int]  # per character of `text`, its span in the text as given
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "Passage":
        """Unchanged text, which starts at offset 0."""
        return cls(text, range(len(text)), range(1, len(text) + 1))

    @classmethod
    def joined(cls, parts: Iterable["Passage"]) -> "Passage":
        texts, starts, ends = [], array("q"), array("q")
        for part in parts:
            texts.append(part.text)
            starts.extend(part.starts)
            ends.extend(part.ends)
        return cls("".join(texts), starts, ends)

    @classmethod
    def of_lines(cls, lines: Sequence["Passage"]) -> "Passage":
        """The lines with a line end between each two. None but the first may be empty."""
        parts = [lines[0]]
        for line in lines[1:]:
            parts += [line[:1].read_as("\n"), line]
        return cls.joined(parts) if lines[1:] else lines[0]

    def __getitem__(self, part: slice) -> "Passage":
        return Passage(self.text[part], self.starts[part], self.ends[part])

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]

    def read_as(self, text: str) -> "Passage":
        """Other text with this one's offsets, as `&` has those of `&amp;`."""
        if text == self.text:
            return self
        return Passage(text, [self.starts[0]] * len(text), [self.ends[-1]] * len(text))

    def replace(
        self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]
    ) -> "Passage":
        """As `pattern.sub`. What replaces an empty match takes the next character's place."""
        parts, done = [], 0
        for match in pattern.finditer(self.text):
            text = new if isinstance(new, str) else new(match)
            if text != match[0]:
                start, end = match.span()
                parts += [self[done:start], self[start : max(end, start + 1)].read_as(text)]
                done = end
        return Passage.joined([*parts, self[done:]]) if parts else self

    def unescaped(self) -> "Passage":
        return self.replace(_ENTITY, lambda match: unescape(match[0]))

    def split(self, pattern: re.Pattern[str]) -> list["Passage"]:
        """The parts between the matches, without the blank ones."""
        parts, done = [], 0
        for match in pattern.finditer(self.text):
            parts.append(self[done : match.start()])
            done = match.end()
        return [part for part in (*parts, self[done:]) if part.text.strip()]
