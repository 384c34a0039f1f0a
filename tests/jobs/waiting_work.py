"""Work for background jobs whose pace a test controls."""

import time
from pathlib import Path

from discdash.errors import DiscdashError


def wait_for_release(folder, progress):
    with (Path(folder) / "starts").open("a") as starts:
        starts.write("x")
    for _ in range(1200):
        if (Path(folder) / "release").exists():
            return
        progress(0.5, "waiting")
        time.sleep(0.05)


def refuse(progress):
    raise DiscdashError("It cost $5.")
