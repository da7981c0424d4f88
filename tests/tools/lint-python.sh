#!/usr/bin/env bash
# Lints all the Python, and checks the types of the scripts that are not tests or sample apps.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=target/python-tools
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check mypy==2.5.0 ruff==0.17.8
git ls-files -z '*.py' | xargs -0 "$tools/bin/ruff" check --no-cache
"$tools/bin/mypy" --strict --cache-dir target/mypy benches/speed/*.py benches/accuracy/harness/*.py benches/loop/harness/*.py
