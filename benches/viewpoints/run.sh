#!/usr/bin/env bash
# Holds the matrix of each labelled app against its labels.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
othello=${OTHELLO:-$root/target/release/othello}

pairs=()
for labels in "$here"/labels/*.csv; do
  app=$(basename "$labels" .csv)
  recording=${CORPUS_CACHE:-$root/target/corpus}/recordings/$app/day-0
  [[ $app != booking ]] || recording=$root/fixtures/booking/recorded/suite
  workspace=$root/target/viewpoints/$app
  "$othello" collect --fresh --workspace "$workspace" "$recording" 2>/dev/null
  "$othello" analyze --workspace "$workspace" 2>/dev/null
  pairs+=("$labels" "$workspace/results/coverage.json")
done
python3 "$here/judge.py" figures "${pairs[@]}"
