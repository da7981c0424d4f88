"""Usage: growth.py RECORDED RESULTS. What ten times the input costs, in each direction but that of tests.

RECORDED holds the traces of growth.spec.ts. RESULTS is a run that is collected ten times, as a loop would.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

from cost import Cost, in_turn, median, stages

ROUNDS = 5
ITERATIONS = 10


def of_trace(folder: Path, scratch: Path) -> Cost:
    results = scratch / folder.name
    shutil.copytree(folder, results / folder.name)
    return median(in_turn(stages(results, scratch / f"{folder.name}-out-{number}")) for number in range(ROUNDS))


def disguise(results: Path, number: int) -> None:
    """Othello knows a file that it has collected before, so each gets a mark that means nothing."""
    for trace in results.glob("*/trace.zip"):
        with ZipFile(trace, "a") as archive:
            archive.writestr(f"iteration-{number}.trace", json.dumps({"type": "stdout"}))
    with (results / "report.json").open("a") as report:
        report.write("\n")


def of_iterations(recorded: Path, scratch: Path) -> list[Cost]:
    results = Path(shutil.copytree(recorded, scratch / "test-results"))
    costs = []
    for number in range(ITERATIONS):
        disguise(results, number)
        costs.append(in_turn(stages(results, scratch / "othello-out")))
    if not (scratch / f"othello-out/results/coverage_iteration-{ITERATIONS}.json").exists():
        sys.exit("The runs were not taken for ten iterations.")
    return costs


def main(recorded: Path, results: Path) -> int:
    print("| Ten times the | Usual | Ten times | Time | Memory |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory(dir=recorded.parent) as scratch:
        pairs = {
            direction: [of_trace(recorded / f"growth-{direction}-{factor}", Path(scratch)) for factor in (1, 10)]
            for direction in ("steps", "elements", "rules", "pages")
        }
        loop = of_iterations(results, Path(scratch))
    pairs["iterations"] = [loop[0], in_turn(loop)]
    missed = []
    for direction, (usual, large) in pairs.items():
        time, memory = large.seconds / usual.seconds, large.mib / usual.mib
        sizes = " | ".join(f"{own.seconds:.2f} s, {own.mib:.0f} MiB" for own in (usual, large))
        print(f"| {direction} | {sizes} | {time:.1f}x | {memory:.2f}x |")
        missed += [f"Missed: 12x the time for 10x the {direction}"] * (time > 12)
        missed += ["Missed: 1.3x the memory after ten iterations"] * (direction == "iterations" and memory > 1.3)
    print("\n".join(missed) or "Every target is met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()))
