"""Usage: measure.py APP=RESULTS... Times Othello beside two yardsticks.

RESULTS is a folder of traces with their JSON report. A folder `blob-report` beside it holds the same run for `merge-reports`.
"""

import os
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from cost import Cost, cost, in_turn, median, stages

UNZIP_LOOP = "for trace in */trace.zip; do unzip -p \"$trace\" '*.trace' '*.network'; done"


@dataclass
class Row:
    unzip: Cost
    collect_and_analyze: Cost
    stages: Cost
    merge: Cost


def merge_reports(blob_report: Path, scratch: Path) -> Cost:
    if not blob_report.exists():
        return Cost(0, 0, 0)
    # It unpacks the blobs where they are, so it gets links to them in an empty folder.
    shutil.copytree(blob_report, scratch / "blobs", copy_function=os.link)
    os.environ.update(PLAYWRIGHT_HTML_OPEN="never", PLAYWRIGHT_HTML_OUTPUT_DIR=str(scratch / "html"))
    os.environ.update(NODE_OPTIONS="--max-old-space-size=12288")
    return cost(["playwright", "merge-reports", "--reporter", "html", "blobs"], scratch)


def one_round(results: Path) -> tuple[Cost, ...]:
    os.sync()
    with tempfile.TemporaryDirectory(dir=results.parent) as scratch:
        unzip = cost(["bash", "-ec", UNZIP_LOOP], results)
        costs = stages(results, Path(scratch, "othello-out"))
        merge = merge_reports(results.parent / "blob-report", Path(scratch))
    return unzip, in_turn(costs[:2]), in_turn(costs), merge


def measure(results: Path, size: int) -> Row:
    """The median of each figure. The yardsticks run in the same rounds, so a busy machine slows them too."""
    rounds = [one_round(results) for _ in range(5 if size <= 100 else 3 if size <= 1000 else 1)]
    return Row(*map(median, zip(*rounds, strict=True)))


def misses(size: int, now: Row, tenth: Row | None) -> list[str]:
    met = {
        "as fast as unzip": now.collect_and_analyze.seconds <= now.unzip.seconds,
        "as fast as merge-reports": not now.merge.seconds or now.stages.seconds <= now.merge.seconds,
        "12x the time for 10x the tests": tenth is None or now.stages.seconds <= 12 * tenth.stages.seconds,
        "300 MiB": size > 10_000 or now.stages.mib < 300,
    }
    return [target for target, is_met in met.items() if not is_met]


def main(runs: list[tuple[str, Path]]) -> int:
    print("| App | Tests | `unzip -p` | collect + analyze | Their CPU time | `merge-reports` | Three stages | Memory | Growth |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    missed = []
    measured: dict[tuple[str, int], Row] = {}
    for app, results in runs:
        size = len(list(results.glob("*/trace.zip")))
        now = measured[app, size] = measure(results, size)
        tenth = measured.get((app, size // 10))
        own, all_three = now.collect_and_analyze, now.stages
        cells = [
            app,
            f"{size:,}",
            f"{now.unzip.seconds:.2f} s",
            f"{own.seconds:.2f} s ({own.seconds / now.unzip.seconds:.1f}x)",
            f"{own.cpu_seconds:.2f} s ({own.cpu_seconds / now.unzip.cpu_seconds:.1f}x)",
            f"{now.merge.seconds:.1f} s" if now.merge.seconds else "",
            f"{all_three.seconds:.2f} s" + (f" ({all_three.seconds / now.merge.seconds:.1f}x)" if now.merge.seconds else ""),
            f"{all_three.mib:.0f} MiB",
            f"{all_three.seconds / tenth.stages.seconds:.1f}x" if tenth else "",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
        missed += [f"Missed on {app} with {size:,} tests: {target}" for target in misses(size, now, tenth)]
    print("\n".join(missed) or "Every target is met.")
    return 1 if missed else 0


if __name__ == "__main__":
    pairs = [argument.split("=", 1) for argument in sys.argv[1:]]
    sys.exit(main([(app, Path(results).resolve()) for app, results in pairs]))
