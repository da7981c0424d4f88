"""Usage: judge.py sheet COVERAGE_JSON | judge.py figures (LABELS_CSV COVERAGE_JSON)...

`sheet` prints cells to label, in a shuffled order and without their states.
`figures` holds labelled sheets against Othello's matrices, and exits with 1 if a target is missed.
"""

import csv
import json
import random
import sys
from pathlib import Path

# Without a limit for each viewpoint, the sample would be mostly pages that nobody has opened.
MISSING_OF_A_VIEWPOINT = 3
CELLS_THAT_DO_NOT_APPLY = 25

Cell = tuple[str, str]


def states(coverage: Path) -> dict[Cell, str]:
    """A cell counts as covered here if any of its targets is, since a label is for the page."""
    cells: dict[Cell, str] = {}
    for viewpoint in json.loads(coverage.read_text(encoding="utf-8"))["viewpoints"]:
        for target in viewpoint["targets"]:
            cell = (viewpoint["id"], target["page"])
            if target["page"] and cells.get(cell) != "covered":
                cells[cell] = target["state"]
    return cells


def print_sheet(coverage: Path) -> None:
    cells, chance = states(coverage), random.Random(1)
    viewpoints = sorted({viewpoint for viewpoint, _ in cells})
    opened = [page for viewpoint, page in cells if viewpoint == "phone_viewport"]
    chosen = [cell for cell, state in cells.items() if state == "covered"]
    for viewpoint in viewpoints:
        missing = [cell for cell, state in cells.items() if cell[0] == viewpoint and state == "missing"]
        chosen += chance.sample(missing, min(len(missing), MISSING_OF_A_VIEWPOINT))
    others = [(viewpoint, page) for viewpoint in viewpoints for page in opened if (viewpoint, page) not in cells]
    chosen += chance.sample(others, CELLS_THAT_DO_NOT_APPLY)
    chance.shuffle(chosen)
    rows = [("viewpoint", "page", "label", "why"), *((*cell, "", "") for cell in sorted(chosen, key=lambda cell: cell[1]))]
    csv.writer(sys.stdout, lineterminator="\n").writerows(rows)


def print_figures(labels: Path, coverage: Path) -> bool:
    cells = states(coverage)
    with labels.open(encoding="utf-8") as file:
        rows = [(cells.get((row["viewpoint"], row["page"])), row) for row in csv.DictReader(file)]
    covered, missing, others = ([row for own, row in rows if own == state] for state in ("covered", "missing", None))
    right = sum(row["label"] == "tested" for row in covered)
    applying = sum(row["label"] != "no" for row in missing)
    overlooked = sum(row["label"] == "tested" for row in missing + others)
    unforeseen = sum(row["label"] == "applies" for row in others)
    print(
        f"| {labels.stem} | {right} of {len(covered)} | {applying} of {len(missing)} "
        f"| {overlooked} of {len(missing) + len(others)} | {unforeseen} of {len(others)} |"
    )
    for state, row in rows:
        if state and (state, row["label"]) not in {("covered", "tested"), ("missing", "applies")}:
            print(f"  {state}, labelled {row['label']}: {row['viewpoint']} {row['page']}: {row['why']}", file=sys.stderr)
    return right >= 0.95 * len(covered) and applying >= 0.9 * len(missing)


if __name__ == "__main__":
    paths = [Path(path) for path in sys.argv[2:]]
    if sys.argv[1] == "sheet":
        print_sheet(paths[0])
    else:
        met = [print_figures(*pair) for pair in zip(paths[::2], paths[1::2], strict=True)]
        sys.exit(0 if all(met) else 1)
