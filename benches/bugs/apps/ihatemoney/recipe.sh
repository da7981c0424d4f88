# shellcheck shell=bash disable=SC2034,SC2154
PORT=${BUGS_PORT:-4431}

install_app() {
  python_packages "$recipe/requirements.txt"
  # The source gets a path that does not depend on the version of Python.
  mv env/lib/python3*/site-packages/ihatemoney .
  mv ihatemoney/static/js/jquery-3.6.0.min.js .
}

# Without -B, Python would write its cache into the recipe, whose checksum decides when to seed again.
app_python() {
  TZ=UTC PYTHONPATH=$home:$here/switch exec "$home/env/bin/python" -B "$@"
}

seed_app() {
  (app_python "$recipe/seed.py")
}

serve_app() {
  # Every page loads jQuery first.
  cat "$here/switch/browser.js" "$home/jquery-3.6.0.min.js" >"$home/ihatemoney/static/js/jquery-3.6.0.min.js"
  app_python "$recipe/server.py" "$PORT"
}

# Unlike a copy of the file, SQLite's backup takes the locks and tells open connections of the change.
reset_app() {
  "$home/env/bin/python" -I -S -c '
import sqlite3, sys
sqlite3.connect(sys.argv[1]).backup(sqlite3.connect(sys.argv[2]))
' "$seeded/ihatemoney.db" "$data/ihatemoney.db"
  : >"$data/outbox.jsonl"
}
