"""The files in and below a folder, with whatever could not be listed."""

from collections import deque
from pathlib import Path

from discdash.errors import DiscdashError
from discdash.files.archives import is_hidden

MAX_FILES = 100_000
UNREADABLE = "It cannot be read"


def walk(root: Path) -> tuple[list[Path], list[tuple[Path, str]]]:
    """The files that are not hidden, in order; and each path that was passed over, with the cause.

    Links are followed, but a folder is entered only once, so that nothing counts twice.
    """
    files: list[Path] = []
    problems: list[tuple[Path, str]] = []
    entered: dict[Path, Path] = {}
    waiting = deque([root])
    while waiting:
        path = waiting.popleft()
        try:
            if path.is_file():
                files.append(path)
            elif not path.is_dir():
                problems.append((path, "It is a broken link, or not an ordinary file."))
            elif (first := entered.setdefault(path.resolve(), path)) != path:
                problems.append((path, f"It is the same folder as {first}."))
            else:
                for child in sorted(x for x in path.iterdir() if not is_hidden([x.name])):
                    # Links wait until last, so that a folder is read under its real name.
                    if child.is_symlink():
                        waiting.append(child)
                    else:
                        waiting.appendleft(child)
        except OSError as error:
            if path == root:
                raise DiscdashError(f"{root} cannot be read: {error.strerror}.") from error
            problems.append((path, f"{UNREADABLE}: {error.strerror}."))
        if len(files) > MAX_FILES:
            raise DiscdashError(
                f"{root}: holds more than the limit of {MAX_FILES:,} files. "
                "Name a folder that holds only the corpus."
            )
    return sorted(files, key=lambda file: file.parts), sorted(problems)
