"""The switch of the planted bugs, for an app in Python."""

import os
import time
from pathlib import Path


def planted(bug: str) -> bool:
    """Notes that the bug's code was reached, and says whether the bug is on."""
    folder = Path(os.environ["PLANTED_SWITCH"])
    with (folder / "reached").open("a") as log:
        log.write(f"{time.time() * 1000:.0f} {bug}\n")
    return (folder / "active").read_text() == bug
