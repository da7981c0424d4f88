#!/usr/bin/env bash
# Usage: run.sh [--quick]. Measures time and memory, with --quick on at most 1,000 tests. The method is in docs/speed.md.
# Recordings and copies are kept in target/speed, and used again. Exits with 1 if a target is missed.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
out=$root/target/speed
export PATH=$root/node_modules/.bin:$PATH
export OTHELLO=${OTHELLO:-$root/target/release/othello}
sizes=(100 1000 10000)
[[ ${1:-} != --quick ]] || sizes=(100 1000)

# record APP CONFIG: one real run, with its JSON report and its blob report.
record() {
  local run=$out/$1/recorded
  [[ ! -d $run ]] || return 0
  rm -rf "$run.part"
  PLAYWRIGHT_JSON_OUTPUT_FILE=$run.part/report.json PLAYWRIGHT_BLOB_OUTPUT_FILE=$run.part/blob.zip \
    playwright test --config "$2" --reporter dot,json,blob --output "$out/$1/test-results" >&2
  mv "$run.part" "$run"
}

ACCURACY_APP=django record django "$here/django.config.js"
ACCURACY_APP=django SCREENCAST=1 record django-screencast "$here/django.config.js"
record shop "$root/fixtures/shop/playwright.config.ts"
record growth "$here/growth.config.js"

runs=()
for app in django django-same-pages django-screencast shop; do
  flags=()
  [[ $app != *-same-pages ]] || flags=(--same-pages)
  for size in "${sizes[@]}"; do
    # With screencasts, 10,000 tests would need over 50 GB of disk.
    [[ $app != *-screencast ]] || ((size <= 1000)) || continue
    [[ -d $out/$app/$size ]] ||
      python3 "$here/multiply.py" "$out/${app%-same-pages}/recorded" "$size" "$out/$app/$size" "${flags[@]}"
    runs+=("$app=$out/$app/$size/test-results")
  done
done
for app in "$root"/benches/corpus/apps/*; do
  app=$(basename "$app")
  results=${CORPUS_CACHE:-$root/target/corpus}/recordings/$app/day-0
  [[ -d $results ]] || "$root/benches/corpus/run.sh" record "$app" >&2
  runs+=("$app=$results")
done
status=0
python3 -B "$here/measure.py" "${runs[@]}" || status=1
python3 -B "$here/growth.py" "$out/growth/test-results" "$out/django-same-pages/1000/test-results" || status=1
exit $status
