"""The names of the rows that the Implicit relations page compares."""

from collections.abc import Mapping, Sequence

from discdash.runs.identity import run_id
from discdash.runs.store import Run
from discdash.tasks.config import Config
from discdash.tasks.implicit.scores import is_multi_class_only

MULTI_CLASS = ", multi-class)"


def row_names(
    configs: Sequence[Config], presets: Mapping[str, Config], imported: Sequence[Run]
) -> tuple[dict[str, str], str]:
    """A distinct name for each run, by its id, and the settings that the names leave out."""
    preset_names = {config: f"preset {name}" for name, config in presets.items()}
    grid = [config for config in configs if config not in preset_names]
    short, shared = _short_names([config.label() for config in grid])
    if shared and (len(grid) < len(configs) or imported):
        shared += " (not of presets or imported runs)"
    by_config = dict(zip(grid, short, strict=True)) | preset_names
    names = {run_id(config): by_config[config] for config in configs}
    return names | {run.id: _imported_name(run) for run in imported}, shared


def _imported_name(run: Run) -> str:
    tables = (run.predictions(each.split, each.corpus_digest) for each in run.evaluations())
    is_marked = all(is_multi_class_only(table, run.labels) for table in tables)
    return f"{run.label} (imported, {run.id[:4]}{MULTI_CLASS if is_marked else ')'}"


def _short_names(labels: Sequence[str]) -> tuple[list[str], str]:
    """Runs' labels without the settings that all share, and those settings."""
    parts = [label.split(" · ") for label in labels]
    shared = (
        [part for part in parts[0][1:] if all(part in each[1:] for each in parts)] if parts else []
    )
    names = [" · ".join([first, *(x for x in rest if x not in shared)]) for first, *rest in parts]
    return names, " · ".join(shared)
