"""What a process costs, and what Othello's stages do."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    mib: float


def cost(command: list[str], folder: Path) -> Cost:
    """The wall time, the CPU time and the peak memory of a process with its children."""
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed in {folder}:\n{log.read().decode()}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def in_turn(costs: list[Cost]) -> Cost:
    return Cost(sum(own.seconds for own in costs), sum(own.cpu_seconds for own in costs), max(own.mib for own in costs))


def median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*(vars(own).values() for own in costs), strict=True)))


def stages(results: Path, workspace: Path) -> list[Cost]:
    """Runs `collect`, `analyze` and `report`. They count only if they find every test passed and traced."""
    othello = [os.environ["OTHELLO"], "--workspace", str(workspace)]
    costs = [cost([*othello, *stage], workspace.parent) for stage in (["collect", str(results)], ["analyze"], ["report"])]
    # In a process of its own, since a child's peak memory starts from its parent's.
    found = json.loads(subprocess.check_output(["jq", "[.tests.passed, .evidence.complete]", workspace / "results/coverage.json"]))
    traces = len(list(results.glob("*/trace.zip")))
    if found != [traces, True]:
        sys.exit(f"{workspace} should hold {traces} traced tests, but [passed, complete] is {found}")
    return costs
