"""A text's format: known from its first characters, or guessed from the marks in pasted text."""

import re

from discdash.errors import DiscdashError, require_choice
from discdash.reading.source import MARKUPS, Source

_OPENING = 2_000  # characters
_KNOWN = {
    "html": re.compile(
        r"(?is)(?:<\?xml.*?>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html|head|body)\b"
    ),
    "subtitles": re.compile(r"WEBVTT\b|(?:\d+\s+)?[\d:]{4,9}[,.]\d{1,3} *--> *\d"),
}
_UNREAD = {
    "a TEI file": re.compile(r"(?s)(?:<\?xml.*)?<(?:TEI|teiCorpus)\b"),
    "an XML file": re.compile(r"<\?xml\b"),
    "a CHAT transcript": re.compile(r"@(?:UTF8|Begin)\s+@"),
    "a Praat TextGrid": re.compile(r'File type = "ooTextFile'),
    "a SubStation Alpha subtitle file": re.compile(r"\[Script Info\]"),
    "a LaTeX file": re.compile(r"(?:%[^\n]*\s+)*+\\documentclass\b"),
    "a CoNLL-U file": re.compile(r"# (?:newdoc|sent_id|global\.columns)\b"),
    "an RTF file": re.compile(r"\{\\rtf"),
}
_HTML_END_TAG = re.compile(
    r"</(?:p|div|li|h[1-6]|td|span|a|b|i|em|strong|script)>|<br ?/?>|<p>", re.IGNORECASE
)
_MARKDOWN_BLOCK = re.compile(
    r"(?:^|(?<=[\r\ufeff]))(?:#{1,6}[ \xa0]+\S|```|~~~\w*\r?$|\|? ?:?-{3,}:? ?\|"
    r"|\[[^\]\n]{1,80}\]: )|\A---\r?\n\w+:",
    re.MULTILINE,
)
_MARKDOWN_INLINE = re.compile(
    r"\*\*\w[^*]{0,300}\*\*|\]\((?:data:|[^\s)]{1,300}[ )])|~~\w[^~]{0,300}~~"
    r"|(?<![\w`])`[^\s`'][^`'\n]{0,80}(?<! )`(?![\w`])"  # not the apostrophes of "don`t"
)


def _opening(text: str) -> str:
    return text[:_OPENING].lstrip("\ufeff \t\r\n")


def known_markup(text: str) -> str:
    """The markup that the text's first characters declare, if they do."""
    opening = _opening(text)
    return next((markup for markup, start in _KNOWN.items() if start.match(opening)), "")


def refuse_unread_format(text: str, name: str) -> None:
    for kind, start in _UNREAD.items():
        if start.match(_opening(text)) and not known_markup(text):
            raise unread_format(name, kind)


def unread_format(name: str, kind: str) -> DiscdashError:
    return DiscdashError(f"{name} is {kind}, which is not read. Save its prose as plain text.")


def markup_of(source: Source) -> str:
    """The source's markup, or a guess if it has none."""
    if source.markup:
        require_choice("markup", source.markup, MARKUPS)
        return source.markup
    text = source.text
    if known := known_markup(text):
        return known
    if _MARKDOWN_BLOCK.search(text):
        return "markdown"
    if _HTML_END_TAG.search(text) and _opening(text).startswith("<"):
        return "html"
    # Markdown may hold HTML, so it also serves for prose with a few tags in it.
    return "markdown" if _MARKDOWN_INLINE.search(text) or _HTML_END_TAG.search(text) else "plain"
