"""Judges the loop on a corpus app, in the folder that corpus.sh has left. Usage: corpus.py DATA_FOLDER"""

import json
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import database

Json = dict[str, Any]
missed: list[str] = []


def read(path: str) -> Json:
    document: Json = json.loads(Path(path).read_text())
    return document


def target(is_met: bool, text: str) -> None:
    print(f"{'met' if is_met else 'MISSED':8}{text}")
    if not is_met:
        missed.append(text)


def squares(coverage: Json) -> dict[str, Json]:
    return {own: square for square in coverage["pages"] + coverage["controls"] for own in [square["id"], *square.get("other_ids", [])]}


def judge_loop(name: str) -> None:
    first, last = read("othello-out/results/coverage_iteration-1.json"), read(f"{name}.json")
    now = squares(last)
    gaps = [now.get(square["id"], {}) for square in first["pages"] + first["controls"] if square["state"] != "tested"]
    ends = Counter("closed" if gap.get("state") == "tested" else gap.get("no_draft", {}).get("kind", "open" if gap else "no longer on the board") for gap in gaps)
    allowed = len(gaps) - ends["not_allowed"] - ends["no longer on the board"]
    start, end = last["trend"][0], last["trend"][-1]
    minutes = sum(map(int, Path(f"{name}.seconds").read_text().split())) / 60
    print(f"\n{name}: {minutes:.0f} minutes, to iteration {end['iteration']}. The suite's {len(gaps)} gaps: {dict(ends)}")
    print(f"The board: from {start['percentage']}% of {start['squares']} squares to {end['percentage']}% of {end['squares']}")
    drafts = [test for test in last["test_records"] if "@othello-draft" in test["id"]]
    failed = sum(test["status"] != "passed" for test in drafts)
    target(last["decision"]["reason"] != "max_iterations", f"the loop stops by itself: {last['decision']['reason']}")
    target(failed == 0, f"no draft fails: {failed} of {len(drafts)}")
    target(ends["closed"] >= 0.7 * allowed, f"70% of the allowed gaps are closed: {ends['closed']} of {allowed}, {ends['closed'] / allowed:.1%}")
    unexplained = [square["id"] for square in now.values() if square["state"] != "tested" and "no_draft" not in square]
    target(not unexplained, f"every gap that is left has a reason: {len(unexplained)} have none")


def list_lost_data(name: str) -> None:
    """Which tables hold records, and which only sessions and counters, takes a reader who knows the app."""
    before, after = database.tables(Path("start.db")), database.tables(Path(f"{name}.db"))
    for table, rows in before.items():
        now = after.get(table, {})
        gone, new = len(rows.keys() - now.keys()), len(now.keys() - rows.keys())
        changed = sum(now.get(key, row) != row for key, row in rows.items())
        if gone or changed or new:
            print(f"        {table}: {gone} of {len(rows)} rows deleted, {changed} changed, {new} added")


def results(suite: Json, *, of_drafts: bool = True) -> Iterator[tuple[str, Json]]:
    for spec in suite.get("specs", []):
        yield from ((f"{spec['file']} › {spec['title']}", test) for test in spec["tests"] if ("othello-draft" in spec["tags"]) == of_drafts)
    for inner in suite.get("suites", []):
        yield from results(inner, of_drafts=of_drafts)


def judge_reruns() -> None:
    for number in (1, 2, 3):
        tests = list(results(read(f"rerun-{number}/report.json")))
        failed = [title for title, test in tests if test["status"] != "expected"]
        target(len(failed) <= 0.01 * len(tests), f"99% of the drafts pass in rerun {number}: {len(tests) - len(failed)} of {len(tests)}")
        for title in failed:
            print(f"          {title}")


def judge_suite() -> None:
    tests = list(results(read("suite/report.json"), of_drafts=False))
    failed = [title for title, test in tests if test["status"] != "expected"]
    target(not failed, f"the app's own tests still pass: {len(tests) - len(failed)} of {len(tests)}")
    for title in failed:
        print(f"          {title}")


def last_submission(test: Json) -> tuple[list[int], list[str]]:
    """The statuses of the writes that a test's last action caused, and the made-up words that they carried."""
    (path,) = [file["path"] for file in test["results"][-1]["attachments"] if file["name"] == "trace"]
    with zipfile.ZipFile(path) as trace:
        events = [json.loads(line) for name in trace.namelist() if name.endswith((".trace", ".network")) for line in trace.read(name).splitlines()]
        typed = [event["params"].get("value", "") for event in events if event.get("method") == "fill"]
        words = [word for value in typed for word in re.findall(r"\d{7}", value) if not re.fullmatch(r"[\d+-]+", value)]
        acted = max(event["startTime"] for event in events if event.get("method") in {"click", "press"})
        exchanges = [event["snapshot"] for event in events if event["type"] == "resource-snapshot"]
        writes = [exchange for exchange in exchanges if exchange["request"]["method"] not in {"GET", "SEARCH"} and exchange["_monotonicTime"] >= acted]
        posts = [write["request"].get("postData") or {} for write in writes]
        bodies = [trace.read(post["_file"]).decode(errors="replace") if "_file" in post else post.get("text", "") for post in posts]
    return [write["response"]["status"] for write in writes], [word for word in words if any(word in body for body in bodies)]


def judge_valid_drafts(data: Path) -> None:
    stored = repr(database.tables(database.find(data)))
    verdicts: Counter[str] = Counter()
    for title, test in results(read("rerun-1/report.json")):
        if "with valid input" not in title or test["status"] != "expected":
            continue
        statuses, words = last_submission(test)
        if any(word in stored for word in words):
            verdict = "its new word is in the database"
        elif not statuses:
            verdict = "it only reads"
        elif "keeps what was entered" in title:
            verdict = "the app showed it again, and it was put back"
        else:
            verdict = "REFUSED" if words or statuses[0] >= 400 else "it sent no new word"
            print(f"          {verdict}, with the statuses {statuses}: {title}")
        verdicts[verdict] += 1
    target("REFUSED" not in verdicts, f"no valid draft was refused: {dict(verdicts)}")


if __name__ == "__main__":
    for step in ("loop", "write"):
        if Path(f"{step}.json").exists():
            judge_loop(step)
            list_lost_data(step)
    if Path("rerun-3/report.json").exists():
        judge_reruns()
        judge_valid_drafts(Path(sys.argv[1]))
    if Path("suite/report.json").exists():
        judge_suite()
    sys.exit(1 if missed else 0)
