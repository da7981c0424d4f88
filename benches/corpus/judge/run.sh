#!/usr/bin/env bash
# Runs Othello on the recordings of the corpus, and judges its gap lists: run.sh [--skip-replay] [APP...]
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../../.." && pwd)
othello=${OTHELLO:-$root/target/release/othello}
CORPUS_CACHE=$(realpath -m "${CORPUS_CACHE:-$root/target/corpus}")
export CORPUS_CACHE

replays=true
if [[ ${1:-} == --skip-replay ]]; then
  replays=false
  shift
fi
apps=("$@")
if ((${#apps[@]} == 0)); then
  apps=("$here"/../apps/*)
  apps=("${apps[@]##*/}")
fi

for app in "${apps[@]}"; do
  mkdir -p "$CORPUS_CACHE/judged/$app"
  cd "$CORPUS_CACHE/judged/$app"
  for day in day-0 day-40; do
    "$othello" collect --fresh --workspace "$day" "$CORPUS_CACHE/recordings/$app/$day"
    "$othello" analyze --workspace "$day"
  done 2>othello.log
  "$othello" report --workspace day-0 2>>othello.log
  cd "$root"
  if $replays; then
    node "$here/replay.js" "$app"
  fi
done
node "$here/figures.js" "${apps[@]}"
