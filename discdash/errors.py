"""The one exception that stands for a user's mistake and not for a bug."""

import difflib
from collections.abc import Collection


class DiscdashError(Exception):
    """Bad input or a missing resource. The message names the cause and the remedy."""


def require_choice(name: str, value: object, allowed: Collection[object]) -> None:
    """Refuse a value outside `allowed`, suggesting the closest one."""
    if value in allowed:
        return
    options = [str(option) for option in allowed]
    close = difflib.get_close_matches(str(value), options, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    raise DiscdashError(f"Unknown {name} {value!r}.{hint} Choose from: {', '.join(options)}.")
