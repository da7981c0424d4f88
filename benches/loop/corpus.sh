#!/usr/bin/env bash
# Runs the loop with drafts on an app of the corpus, whose data persists throughout: corpus.sh APP [STEP...]
#   loop     the loop with nothing allowed, from freshly seeded data. The app's own tests run only once, before it,
#            so that whatever changes in the database is the doing of a probe, a draft or their sign-in
#   resume   the same loop goes on after an interruption
#   write    the same loop goes on, with `write` allowed
#   draft    `othello-coverage draft` with `write` and `delete` allowed, from freshly seeded data, in place of those three
#   fresh    one more run of the drafts, on freshly seeded data
#   rerun    three more runs of the drafts, the last with the clock moved on by 40 days
#   suite    one more run of the app's own tests, on the data that the drafts have left
#   figures  judges what the other steps have left
# OTHELLO names the binary, and MAX_REVEALED sets `drafts.max_revealed`.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
corpus=$root/benches/corpus
othello=${OTHELLO:-$root/target/release/othello}
app=${1:?Name an app of the corpus.}
shift
(($#)) || set -- loop rerun suite figures
CORPUS_CACHE=$(realpath -m "${CORPUS_CACHE:-$root/target/corpus}")
project=$root/target/loop/corpus/apps/$app
export CORPUS_CACHE CORPUS_REUSE=1 CORPUS_OUTPUT=$project/test-results PATH=$root/node_modules/.bin:$PATH
# Routes that sign in take the password of support/account.ts from here.
export ADMIN_PASSWORD=corpus-demo-2468
url=$("$corpus/run.sh" url "$app")

answers() {
  curl --silent --output /dev/null --noproxy '*' "$url"
}

stop() {
  [[ ${server:-} ]] || return 0
  kill "$server"
  wait "$server" || true
  server=
  while answers; do sleep 1; done
}
trap stop EXIT

serve() {
  stop
  "$corpus/run.sh" serve "$@" "$app" >>"$project/server.log" 2>&1 &
  server=$!
  until answers; do
    kill -0 "$server"
    sleep 1
  done
}

# measure [FILTER...]: the whole suite, or the tests that the filters name.
measure() {
  playwright test "$@" >>playwright.log || (($? == 1))
  "$othello" collect ${1:+--partial} || (($? == 3))
  "$othello" analyze
}

copy_the_project() {
  rm -rf "$project"
  mkdir -p "$project"
  ln -sfn "$corpus/support" "$project/../../support"
  cd "$project"
  cp -R "$corpus/apps/$app/tests" .
  cp "$corpus/apps/$app/playwright.config.ts" own.config.ts
  cp "$here/harness/corpus.config.ts" playwright.config.ts
}

# loop NAME
loop() {
  local status filters began
  while true; do
    status=0 began=$SECONDS
    "$othello" plan --drafts tests/drafts --exit-code --json >plan.json || status=$?
    ((status != 10)) || break
    ((status == 0)) || exit "$status"
    mapfile -t filters < <(jq -r '.drafts_to_run[]?' plan.json)
    if [[ $1 == loop ]] && ((${#filters[@]} == 0)); then
      filters=(drafts/)
    fi
    measure "${filters[@]}"
    echo $((SECONDS - began)) >>"$1.seconds"
  done
  cp othello-out/results/coverage.json "$1.json"
  python3 "$here/harness/database.py" copy "$CORPUS_CACHE/data/$app" "$1.db"
  "$othello" report
}

for step; do
  case $step in
    loop)
      copy_the_project
      printf 'coverage_threshold: { target_percentage: 100 }\ndrafts:\n  max_revealed: %s\n' "${MAX_REVEALED:-20}" >othello.yml
      serve
      measure
      python3 "$here/harness/database.py" copy "$CORPUS_CACHE/data/$app" start.db
      loop loop
      ;;
    draft)
      copy_the_project
      echo 'drafts: { allow: [write, delete] }' >othello.yml
      serve
      began=$SECONDS
      OTHELLO_BINARY=$othello node "$root/npm/othello-coverage/othello-coverage.js" draft tests/drafts
      echo "The loop took $((SECONDS - began)) s."
      ;;
    fresh)
      cd "$project"
      serve
      CORPUS_OUTPUT=$project/fresh playwright test --grep @othello-draft --trace off >>playwright.log || (($? == 1))
      ;;
    resume)
      cd "$project"
      serve --keep
      loop "$([[ -f loop.json ]] && echo write || echo loop)"
      ;;
    write)
      cd "$project"
      echo '  allow: [write]' >>othello.yml
      serve --keep
      loop write
      ;;
    rerun)
      cd "$project"
      for round in 1 2 3; do
        days=$((round == 3 ? 40 : 0))
        serve --keep --days "$days"
        # Only the first keeps traces, which tell what each draft entered.
        LD_PRELOAD=$( ((days == 0)) || echo "$CORPUS_CACHE/clocks/day-$days.so") CORPUS_OUTPUT=$project/rerun-$round \
          playwright test --grep @othello-draft --trace "$( ((round == 1)) && echo on || echo off)" >>playwright.log || (($? == 1))
      done
      ;;
    suite)
      cd "$project"
      serve --keep
      CORPUS_OUTPUT=$project/suite playwright test --grep-invert @othello-draft --trace off >>playwright.log || (($? == 1))
      ;;
    figures)
      cd "$project"
      python3 "$here/harness/corpus.py" "$CORPUS_CACHE/data/$app"
      ;;
    *)
      echo "Unknown step: $step" >&2
      exit 2
      ;;
  esac
done
