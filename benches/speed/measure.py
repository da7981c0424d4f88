"""Usage: measure.py RUN... Times Othello beside two yardsticks. Each run is a folder named APP/TESTS."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

UNZIP_LOOP = "for trace in test-results/*/trace.zip; do unzip -p \"$trace\" '*.trace' '*.network'; done"
STAGES = [["collect", "test-results"], ["analyze"], ["plan"], ["report"]]


@dataclass
class Cost:
    seconds: float
    mib: float


@dataclass
class Round:
    unzip: float
    collect_and_analyze: float
    stages: float
    stages_mib: float
    merge: float
    merge_mib: float
    evidence_kb: float


def cost(command: list[str], folder: Path) -> Cost:
    """The wall time and the peak memory of a whole process."""
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed in {folder}:\n{log.read().decode()}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def check_counts(workspace: Path, size: int) -> None:
    """In a process of its own: a child's peak memory starts from its parent's."""
    query = "[.tests.passed, .evidence.complete]"
    found = json.loads(subprocess.check_output(["jq", query, workspace / "results/coverage.json"]))
    traces = len(list(workspace.glob("logs/iteration-1/trace-*")))
    if (*found, traces) != (size, True, size):
        sys.exit(f"{workspace} should hold {size} traced tests, but [passed, complete] is {found} with {traces} traces")


def one_round(run: Path, size: int) -> Round:
    workspace, html = run / "othello-out", run / "playwright-report"
    for output in (workspace, html):
        shutil.rmtree(output, ignore_errors=True)
    os.sync()
    unzip = cost(["bash", "-ec", UNZIP_LOOP], run)
    stages = [cost([os.environ["OTHELLO"], *stage], run) for stage in STAGES]
    check_counts(workspace, size)
    # It unpacks the blobs where they are, so each round gets links to them in an empty folder.
    with tempfile.TemporaryDirectory(dir=run) as blobs:
        shutil.copytree(run / "blob-report", blobs, copy_function=os.link, dirs_exist_ok=True)
        os.environ.update(PLAYWRIGHT_HTML_OPEN="never", PLAYWRIGHT_HTML_OUTPUT_DIR=str(html))
        os.environ.update(NODE_OPTIONS="--max-old-space-size=12288")
        merge = cost(["playwright", "merge-reports", "--reporter", "html", blobs], run)
    shutil.rmtree(html)
    return Round(
        unzip=unzip.seconds,
        collect_and_analyze=stages[0].seconds + stages[1].seconds,
        stages=sum(stage.seconds for stage in stages),
        stages_mib=max(stage.mib for stage in stages),
        merge=merge.seconds,
        merge_mib=merge.mib,
        evidence_kb=statistics.median(file.stat().st_size for file in workspace.glob("logs/*/trace-*")) / 1000,
    )


def measure(run: Path, size: int) -> Round:
    """The median of each figure. The yardsticks run in the same rounds, so a busy machine slows them too."""
    rounds = [one_round(run, size) for _ in range(5 if size <= 100 else 3 if size <= 1000 else 1)]
    return Round(*map(statistics.median, zip(*(vars(each).values() for each in rounds), strict=True)))


def misses(size: int, now: Round, tenth: Round | None) -> list[str]:
    met = {
        "3x the unzip loop": now.collect_and_analyze <= 3 * now.unzip,
        "4x faster than merge-reports": 4 * now.stages <= now.merge,
        "a third of merge-reports' memory": 3 * now.stages_mib <= now.merge_mib,
        "11x the time for 10x the tests": tenth is None or now.stages <= 11 * tenth.stages,
        "300 MiB": size > 10_000 or now.stages_mib < 300,
        "10 KB a test": now.evidence_kb < 10,
    }
    return [target for target, is_met in met.items() if not is_met]


def main(runs: list[Path]) -> int:
    print("| App | Tests | `unzip -p` | collect + analyze | `merge-reports` | Four stages | Growth | Evidence |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    missed = []
    measured: dict[tuple[str, int], Round] = {}
    for run in runs:
        app, size = run.parent.name, int(run.name)
        now = measured[app, size] = measure(run, size)
        tenth = measured.get((app, size // 10))
        cells = [
            app,
            f"{size:,}",
            f"{now.unzip:.2f} s",
            f"{now.collect_and_analyze:.2f} s ({now.collect_and_analyze / now.unzip:.1f}x)",
            f"{now.merge:.1f} s, {now.merge_mib:,.0f} MiB",
            f"{now.stages:.2f} s ({now.merge / now.stages:.1f}x its speed), {now.stages_mib:.0f} MiB",
            f"{now.stages / tenth.stages:.1f}x" if tenth else "",
            f"{now.evidence_kb:.1f} KB",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
        missed += [f"Missed on {app} with {size:,} tests: {target}" for target in misses(size, now, tenth)]
    print("\n".join(missed) or "Every target is met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main([Path(run).resolve() for run in sys.argv[1:]]))
