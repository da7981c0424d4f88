#!/usr/bin/env bash
# Measures the line coverage of the Rust and browser tests with cargo-llvm-cov. Arguments go to its report.
set -euo pipefail
cd "$(dirname "$0")/../.."

llvm=$(rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')
tools=$PWD/target/coverage-tools-$llvm
[[ -x $tools/bin/cargo-llvm-cov ]] ||
  micromamba create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge cargo-llvm-cov=0.8.5 "llvm-tools=$llvm"
export PATH=$PATH:$tools/bin LLVM_COV=$tools/bin/llvm-cov LLVM_PROFDATA=$tools/bin/llvm-profdata
export CARGO_TARGET_DIR=$PWD/target/coverage
export OTHELLO=$CARGO_TARGET_DIR/debug/othello

eval "$(cargo llvm-cov show-env --sh)"
# Thousands of processes run, so they add to a few files instead of each writing its own.
export LLVM_PROFILE_FILE=$CARGO_TARGET_DIR/othello-%4m.profraw
cargo llvm-cov clean --profraw-only
cargo test --locked
npx playwright test -c tests/browser
npx playwright test -c tests/browser/agreement
cargo llvm-cov report --ignore-filename-regex '/(tests|testing)\.rs$' "$@"
