"""Times `othello report` on 5,000 tests without pictures. Exits with 1 above 5 s or 300 MiB.

The tests are copies of the booking site's, each with its own title and values.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

TESTS, RUNS = 5000, 5
LIMIT_SECONDS, LIMIT_MIB = 5, 300
ROOT = Path(__file__).resolve().parents[2]
WORKSPACE = ROOT / "target/workbook-bench"
OTHELLO = [os.environ.get("OTHELLO", str(ROOT / "target/release/othello")), "--workspace", str(WORKSPACE)]


def copies(models: list[dict[str, Any]]) -> list[dict[str, Any]]:
    grown = [json.loads(json.dumps(models[number % len(models)])) for number in range(TESTS)]
    for number, test in enumerate(grown):
        test.update({key: f"{test[key]} {number}" for key in ("id", "title", "name") if key in test})
        for step in test.get("procedure", {}).get("steps", []):
            if "value" in step:
                step["value"] += f" {number}"
    return grown


def grow() -> None:
    paths = [WORKSPACE / f"results/{name}_iteration-1.json" for name in ("coverage", "execution")]
    coverage, execution = (json.loads(path.read_text(encoding="utf-8")) for path in paths)
    for holder, key in [(coverage, "test_records"), (execution["playwright_agent_results"], "test_details")]:
        holder[key] = copies(sorted(holder[key], key=lambda test: test["id"]))
    for path, content in zip(paths, [coverage, execution], strict=True):
        path.write_text(json.dumps(content), encoding="utf-8")


def report() -> tuple[float, float]:
    """Its seconds and its peak memory."""
    start = time.perf_counter()
    process = subprocess.Popen([*OTHELLO, "report", "--lang", "ja"], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("othello report failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


if sys.argv[1:] == ["grow"]:
    grow()
else:
    for stage in (["collect", "--fresh", str(ROOT / "fixtures/booking/recorded/suite")], ["analyze"]):
        subprocess.run([*OTHELLO, *stage], check=True, capture_output=True)
    # A child's peak memory starts from its parent's, so the growing happens elsewhere.
    subprocess.run([sys.executable, __file__, "grow"], check=True)
    seconds, mib = map(statistics.median, zip(*(report() for _ in range(RUNS)), strict=True))
    size = (WORKSPACE / "reports/results.xlsx").stat().st_size / 1e6
    print(f"{TESTS} tests: {seconds:.1f} s, {mib:.0f} MiB, a workbook of {size:.1f} MB")
    sys.exit(0 if seconds < LIMIT_SECONDS and mib < LIMIT_MIB else 1)
