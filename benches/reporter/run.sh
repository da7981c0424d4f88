#!/usr/bin/env bash
# What the reporter adds to a real run of 100 tests: the shop's setup test, and eleven copies of its nine others.
# Exits with 1 if the median of three runs is a second or more.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
out=$root/target/reporter-bench
export PATH=$root/node_modules/.bin:$PATH OTHELLO_BINARY=${OTHELLO:-$root/target/release/othello} SHOP_PORT=4392

rm -rf "$out"
mkdir -p "$out"
cp -R "$root"/fixtures/{shop,support} "$out"
cd "$out/shop"
rm -rf recorded test-results othello-out
for spec in tests/*.spec.ts; do
  for copy in {2..11}; do cp "$spec" "tests/$copy-${spec#tests/}"; done
done

for _ in 1 2 3; do
  playwright test --trace on --reporter="dot,$here/timed.cjs" >playwright.log 2>&1
  jq -e '.tests.passed == 100 and .evidence.complete' othello-out/results/coverage.json >/dev/null
done
median=$(sort -n reporter.ms | sed -n 2p)
echo "The reporter added $median ms to a run of 100 tests (all runs: $(paste -sd ' ' reporter.ms)); the limit is 1000 ms"
((median < 1000))
