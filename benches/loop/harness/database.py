"""Reads the SQLite database of a corpus app. Usage: database.py copy DATA_FOLDER DESTINATION"""

import sqlite3
import sys
from pathlib import Path

Rows = dict[tuple[object, ...], tuple[object, ...]]


def find(data: Path) -> Path:
    files = [path for path in data.rglob("*") if path.suffix in {".db", ".sqlite", ".sqlite3"} and path.is_file()]
    return max(files, key=lambda path: path.stat().st_size)


def connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
    connection.text_factory = lambda raw: raw.decode(errors="replace")
    return connection


def tables(path: Path) -> dict[str, Rows]:
    """Each table's rows, by their primary keys. A row without one is its own key."""
    connection = connect(path)
    found = {}
    for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND sql NOT LIKE 'CREATE VIRTUAL%'").fetchall():
        keys = [column[0] for column in connection.execute("SELECT * FROM pragma_table_info(?)", [name]) if column[5]]
        rows = connection.execute(f'SELECT * FROM "{name}"').fetchall()
        found[name] = {tuple(row[key] for key in keys) or row: row for row in rows}
    return found


if __name__ == "__main__":
    connect(find(Path(sys.argv[2]))).backup(sqlite3.connect(sys.argv[3]))
