#!/usr/bin/env bash
# Installs Othello from a git URL, and runs CLI tests against that binary. The repository holds only the files of the
# crate's package, so one build shows that both are whole.
set -euo pipefail
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cargo package --locked --no-verify --allow-dirty --quiet
# A package's files have an old date, which would let cargo take an earlier build for theirs.
tar -mxzf target/package/othello-*.crate -C "$scratch"
source=$(echo "$scratch"/othello-*)
git -C "$source" init --quiet
git -C "$source" add .
git -C "$source" -c user.name=test -c user.email=test@example.com commit --quiet --message Package

# A copy of what is built saves most dependencies, and leaves alone the binary that other tests may be running.
mkdir "$scratch/target"
tar -C target --exclude incremental -cf - debug | tar -C "$scratch/target" -xf -

(cd "$scratch" && cargo install --locked --debug --quiet --root "$scratch" --target-dir "$scratch/target" --git "file://$source" othello)
OTHELLO=$scratch/bin/othello cargo test --locked --quiet --test cli -- \
  agent_results:: config:: reports:: a_bad_input_gets_one_line a_moved_run repeating_a_stage
