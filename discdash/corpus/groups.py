"""The groups that a document belongs to: one in each column that it has a value for."""

from discdash.corpus.model import Document

GROUP = "group"  # a text's subfolder, or an annotated document's genre
WHOLE = "all"  # the grouping that has just one group, and that group
NO_GROUP = "(no group)"


def groups_of(document: Document) -> dict[str, str]:
    values = {GROUP: document.genre, **document.columns, "split": document.split}
    return {name: value for name, value in values.items() if value}


def group_names(document: Document) -> list[str]:
    """As a search asks for them: its own group, and "column: value" for each other one."""
    others = (f"{name}: {value}" for name, value in document.columns.items())
    return list(filter(None, [document.genre, *others]))
