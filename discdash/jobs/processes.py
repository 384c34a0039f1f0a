"""What the workers of jobs and of sweeps share: how they start, and how often they report."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from discdash.progress import Progress

_SECONDS_BETWEEN_REPORTS = 0.3


def start_worker(
    module: str, home: Path, defaults: Mapping[str, str] = {}, **options: Any
) -> subprocess.Popen:
    """Run a module in a session that Ctrl-C misses. The environment overrides `defaults`."""
    # A checkout's dashboard runs without the package being installed.
    search = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    own = {"PYTHONPATH": os.pathsep.join(search), "DISCDASH_HOME": str(home)}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        env={**defaults, **os.environ, **own},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **options,
    )


def throttled(progress: Progress) -> Progress:
    reported = 0.0

    def report(fraction: float, message: str) -> None:
        nonlocal reported
        if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            progress(float(fraction), message)

    return report
