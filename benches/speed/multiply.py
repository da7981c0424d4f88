"""Usage: multiply.py RECORDED TESTS OUT [--same-pages]. Makes a large run out of copies of a recorded run's tests.

OUT/test-results gets the JSON report and the traces, and OUT/blob-report the same run as blob reports.
Each copy has its own title, ids, cookies and tokens. Without --same-pages it has its own page titles too,
so that no snapshot of one copy equals a snapshot of another.
"""

import hashlib
import io
import json
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

TESTS_PER_BLOB = 1000
# Stands where a copy's own eight characters go.
MARK = b"<<copy>>"
TOKEN = re.compile(rb"\b(?=[A-Za-z]*\d)[A-Za-z0-9]{8}([A-Za-z0-9]{24}(?:[A-Za-z0-9]{32})?)\b")
PAGE_TITLE = re.compile(rb'(\["TITLE",(?:\{[^{}]*\},)?")')
TEST_TITLE = re.compile(rb'(?m)^(\{.*"type":"context-options".*"title":"(?:[^"\\]|\\.)*)"')

Json = Any


def tag_of(number: int) -> str:
    return hashlib.sha256(str(number).encode()).hexdigest()[:8]


class Original:
    """A recorded test: its trace, and its events in the blob report."""

    def __init__(self, test_id: str, events: list[Json], blob: ZipFile, same_pages: bool) -> None:
        self.id = test_id
        attached = [
            file for event in events if event["method"] == "onAttach" for file in event["params"]["attachments"]
        ]
        (trace,) = [file for file in attached if file["name"] == "trace"]
        self.streams: dict[str, bytes] = {}
        resources = io.BytesIO()
        with ZipFile(io.BytesIO(blob.read(trace["path"]))) as source, ZipFile(resources, "w", ZIP_DEFLATED) as rest:
            for name in source.namelist():
                if name.endswith((".trace", ".network")):
                    stream = TOKEN.sub(MARK + rb"\1", source.read(name))
                    if not same_pages:
                        stream = PAGE_TITLE.sub(rb"\1" + MARK + b" ", stream)
                    self.streams[name] = TEST_TITLE.sub(rb"\1 " + MARK + b'"', stream)
                else:
                    rest.writestr(name, source.read(name))
        self.resources = resources.getvalue()
        trace["path"] = f"resources/{MARK.decode()}.zip"
        lines = "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events).encode()
        self.events = TOKEN.sub(MARK + rb"\1", lines.replace(test_id.encode(), test_id.encode() + MARK))

    def trace(self, tag: str) -> bytes:
        content = io.BytesIO(self.resources)
        with ZipFile(content, "a", ZIP_DEFLATED) as copy:
            for name, stream in self.streams.items():
                copy.writestr(name, stream.replace(MARK, tag.encode()))
        return content.getvalue()


def with_copies(tree: Json, id_field: str, tags: dict[str, list[str]], adjust: Callable[[Json, str], Json]) -> Json:
    """The tree, with each test in its lists replaced by that test's copies."""
    if isinstance(tree, dict):
        return {key: with_copies(value, id_field, tags, adjust) for key, value in tree.items()}
    if not isinstance(tree, list):
        return tree
    items = []
    for item in tree:
        if isinstance(item, dict) and item.get(id_field) in tags:
            for tag in tags[item[id_field]]:
                items.append(adjust({**item, id_field: item[id_field] + tag, "title": f"{item['title']} {tag}"}, tag))
        else:
            items.append(with_copies(item, id_field, tags, adjust))
    return items


def with_own_trace(spec: Json, tag: str) -> Json:
    trace = {"name": "trace", "contentType": "application/zip", "path": f"/ci/test-results/copy-{tag}/trace.zip"}
    tests = [
        {**test, "results": [{**result, "attachments": [trace]} for result in test["results"]]}
        for test in spec["tests"]
    ]
    return {**spec, "tests": tests}


def test_id_of(event: Json) -> str | None:
    params = event.get("params", {})
    found: str | None = params.get("test", params).get("testId")
    return found


def multiply(recorded: Path, size: int, out: Path, same_pages: bool) -> None:
    with ZipFile(recorded / "blob.zip") as blob:
        events = [json.loads(line) for line in blob.read("report.jsonl").splitlines()]
        ids = dict.fromkeys(filter(None, map(test_id_of, events)))
        originals = [
            Original(own, [event for event in events if test_id_of(event) == own], blob, same_pages) for own in ids
        ]
    *opening, closing = [event for event in events if not test_id_of(event)]
    copies = [(originals[number % len(originals)], tag_of(number)) for number in range(size)]

    def tags_in(some: list[tuple[Original, str]]) -> dict[str, list[str]]:
        return {own: [tag for original, tag in some if original.id == own] for own in ids}

    (out / "blob-report").mkdir(parents=True)
    for start in range(0, size, TESTS_PER_BLOB):
        some = copies[start : start + TESTS_PER_BLOB]
        # Traces do not shrink any further. Leaving them as they are only saves Playwright time.
        with ZipFile(out / f"blob-report/report-{start}.zip", "w") as blob:
            lines = [
                json.dumps(event).encode() + b"\n"
                for event in with_copies(opening, "testId", tags_in(some), lambda test, _: test)
            ]
            for original, tag in some:
                trace = original.trace(tag)
                (out / f"test-results/copy-{tag}").mkdir(parents=True)
                (out / f"test-results/copy-{tag}/trace.zip").write_bytes(trace)
                blob.writestr(f"resources/{tag}.zip", trace)
                lines.append(original.events.replace(MARK, tag.encode()))
            lines.append(json.dumps(closing).encode() + b"\n")
            blob.writestr("report.jsonl", b"".join(lines), ZIP_DEFLATED)
    report = with_copies(json.loads((recorded / "report.json").read_bytes()), "id", tags_in(copies), with_own_trace)
    (out / "test-results/report.json").write_text(json.dumps(report, indent=2, ensure_ascii=False), encoding="utf-8")


if __name__ == "__main__":
    finished = Path(sys.argv[3])
    partial = finished.with_suffix(".part")
    shutil.rmtree(partial, ignore_errors=True)
    multiply(Path(sys.argv[1]), int(sys.argv[2]), partial, "--same-pages" in sys.argv)
    partial.rename(finished)
