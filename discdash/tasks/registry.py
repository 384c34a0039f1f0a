"""Every task, by name. Each is imported when first asked for, so commands start quickly."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from discdash.errors import require_choice

if TYPE_CHECKING:
    from discdash.tasks.task import Task

TASKS = {
    "implicit": "discdash.tasks.implicit.task:ImplicitTask",
    "connectives": "discdash.tasks.connectives.task:ConnectiveTask",
    "explicit": "discdash.tasks.explicit.task:ExplicitTask",
    "relations": "discdash.tasks.relations.task:RelationsTask",
}


def task_named(name: str) -> "Task":
    require_choice("task", name, TASKS)
    return resolve_name(TASKS[name])()
