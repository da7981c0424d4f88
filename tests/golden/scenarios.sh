#!/usr/bin/env bash
# scenarios.sh BINARY FOLDER [RUN...]: runs every scenario in both languages, and leaves all that came of it in FOLDER.
set -euo pipefail

binary=$1
destination=$2
runs=("${@:3}")
fixtures=$(cd "$(dirname "$0")/../../fixtures" && pwd)
lab=$fixtures/lab/recorded
shop=$fixtures/shop/recorded
# Outputs hold absolute paths, so both binaries work in the same place.
work=$(dirname "$destination")/work

# Logs a call's output and exit code, and keeps the workspace as the call left it.
othello() {
  local status=0 step
  printf -v step '%s/%02d' "$log" $((++calls))
  env -i SOURCE_DATE_EPOCH=1800000000 GITHUB_ACTIONS=true GITHUB_OUTPUT="$step.outputs" GITHUB_STEP_SUMMARY="$step.summary" \
    "$binary" --lang "$lang" --json "$@" >"$step.stdout" 2>"$step.stderr" || status=$?
  echo "$* -> $status" >"$step.exit"
  cp -R . "$step.files"
}

measure() {
  othello collect "$@"
  othello analyze
}

stages() {
  othello plan --url http://127.0.0.1:4310
  measure "$1"
  othello report --fail-under 50 --fail-on failed,flaky
  othello plan --mcp --drafts tests/drafts
}

loop() {
  for run in "$@"; do
    measure "$run"
    othello plan --mcp --drafts tests/drafts --exit-code
  done
  othello report --fail-on weakened
}

baseline() {
  measure "$1"
  mv othello-out/results/coverage.json baseline.json
  othello collect --fresh "$2"
  othello analyze --baseline baseline.json
  othello report --output elsewhere --fail-on regression,new-gaps,weakened
  othello plan
}

shards() {
  othello --workspace one collect "$lab/shard-1"
  othello --workspace two collect --partial "$lab/shard-2"
  measure one two
  measure "$lab/shard-3" "$lab/unsharded"
  othello report --fail-on failed
}

configured() {
  cp "$fixtures/inputs/config.yml" othello.yml
  stages "$shop"
  measure --fresh "$fixtures/inputs/result-flat.json"
  othello report
  othello --config "$fixtures/inputs/config.json" plan --fresh
  printf '%s\n' /admin /about /logout /manual.pdf /products/7 >pages.txt
  othello plan --sitemap pages.txt
}

stories() {
  cp -R "$fixtures"/stories/{docs,tests} .
  measure "$shop"
  for story in US001 US002 US003 US004 US005; do
    othello plan --story "$story"
    othello plan --story "$story" --apply
  done
  othello plan --story US001 --apply --run-id 7 --summary-artifact-path summary.json
  othello plan --story US999
  measure --partial "$lab/unsharded"
  othello report
}

old_workspace() {
  cp -R "$fixtures/workspaces/format-1" othello-out
  othello report
  othello analyze
  othello plan --drafts tests/drafts
  othello --workspace joined collect "$fixtures/workspaces/format-1"
}

mistakes() {
  for stage in plan collect analyze report; do
    othello "$stage"
    othello "$stage" --help
  done
  othello collect nowhere "$fixtures/record.sh"
  othello collect --wait 0
  measure "$shop"
  othello report --fail-on regression
  othello report --fail-on flakey
  othello report --github-comment
  othello plan --send
  othello inspect "$lab/credit-1.66/places-iframe/trace.zip"
}

# scenario NAME FUNCTION [ARGUMENT...]
scenario() {
  log=$work/$lang/$1 calls=0
  mkdir -p "$log/project"
  cd "$log/project"
  "${@:2}"
}

all_scenarios() {
  lang=$1
  for recording in "$shop" "$lab"/*; do
    scenario "stages-${recording##*/}" stages "$recording"
  done
  scenario drafts loop "$lab/effects" "$lab/effects-probes-1" "$lab/effects-probes-2" "$lab/effects-probes-3"
  scenario changing-suite loop "$lab/credit-1.66" "$lab/blob" "$lab/outcomes"
  scenario lost-squares baseline "$lab/credit-1.66" "$lab/blob"
  scenario same-squares baseline "$lab/identity-a" "$lab/identity-b"
  for name in shards configured stories old_workspace mistakes; do
    scenario "$name" "$name"
  done
  ((${#runs[@]} == 0)) || scenario given-runs loop "${runs[@]}"
}

rm -rf "$work" "$destination"
all_scenarios en &
english=$!
all_scenarios ja
wait "$english"
mv "$work" "$destination"
