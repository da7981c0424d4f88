#!/usr/bin/env bash
# Runs an earlier commit's binary and this one over every recorded fixture, and compares all that they print and write.
#   tests/golden/run.sh COMMIT [RUN...]
# Each further RUN is a test-results folder. Together they are the iterations of one loop with drafts.
# OTHELLO names the new binary. Exits with 1 if anything differs.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
out=$root/target/golden
commit=$(git -C "$root" rev-parse --short "${1:?usage: tests/golden/run.sh COMMIT [RUN...]}")
old=$out/bin/$commit/othello

if [[ ! -x $old ]]; then
  rm -rf "$out/source"
  mkdir -p "$out/source" "$(dirname "$old")"
  git -C "$root" archive "$commit" | tar -xm -C "$out/source"
  cargo build --locked --manifest-path "$out/source/Cargo.toml" --target-dir "$out/build"
  cp "$out/build/debug/othello" "$old"
fi

# The old binary's outputs are kept for as long as the scenarios and their inputs stay the same.
inputs=$({ cat "$here/scenarios.sh" && find "$root/fixtures" "${@:2}" -type f -printf '%p %s\n' | sort; } | cksum)
expected=$out/$commit-${inputs%% *}
[[ -d $expected ]] || "$here/scenarios.sh" "$old" "$expected" "${@:2}"
"$here/scenarios.sh" "${OTHELLO:-$root/target/debug/othello}" "$out/new" "${@:2}"

diff -ru "$expected" "$out/new"
echo "No difference from $commit in $(find "$out/new" -type f | wc -l) files."
