#!/usr/bin/env bash
# Installs Othello from a git URL and from its package, and runs the CLI tests against each binary.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cargo package --locked --no-verify --allow-dirty --quiet
# A package's files have an old date, which would let cargo take an earlier build for theirs.
tar -mxzf target/package/othello-*.crate -C "$scratch"

# A copy of what is built saves most dependencies, and leaves alone the binary that other tests may be running.
mkdir "$scratch/target"
tar -C target --exclude incremental -cf - debug | tar -C "$scratch/target" -xf -

check() {
  local name=$1
  shift
  (cd "$scratch" && cargo install --locked --debug --quiet --root "$scratch/$name" --target-dir "$scratch/target" "$@")
  echo "Testing the binary installed from $name"
  OTHELLO=$scratch/$name/bin/othello cargo test --locked --quiet --test cli -- \
    agent_results:: config:: reports:: a_bad_input_gets_one_line a_moved_run repeating_a_stage
}

check package --path "$scratch"/othello-*/
check git --git "file://$root" --rev "$(git rev-parse HEAD)" othello
