"""Commands as the user's shell reads them."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN = re.compile(r"[\w./\\:+=-][\w./\\:+=@-]*")
_EXPANDED_IN_DOUBLE_QUOTES = re.compile(r'["$`%!“”„]')


def shell_line(words: Iterable[str], platform: str = sys.platform) -> str:
    return " ".join(map(_quoted_for_windows if platform == "win32" else shlex.quote, words))


def _quoted_for_windows(word: str) -> str:
    """In double quotes, which cmd and PowerShell read alike, or failing that for PowerShell."""
    if _PLAIN.fullmatch(word):
        return word
    if _EXPANDED_IN_DOUBLE_QUOTES.search(word) or word.endswith("\\"):
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'
