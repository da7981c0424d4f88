#!/usr/bin/env bash
# npm.sh [MANAGER:PLAYWRIGHT...]: installs the tarballs into a new folder, and holds the reporter's board against the stages'.
# TARBALLS names a folder of them. Without it, they are packed around OTHELLO.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
(($#)) || set -- pnpm:1.40.1

tarballs=$(realpath -m "${TARBALLS:-$scratch/tarballs}")
[[ ${TARBALLS:-} ]] || node npm/pack.js "$tarballs" "${OTHELLO:?}" >/dev/null
unset OTHELLO
PATH=$(tr : '\n' <<<"$PATH" | grep -v 'cargo\|rustup' | paste -sd :)
export SHOP_PORT=4391 PLAYWRIGHT_CHROMIUM_USE_HEADLESS_NEW=1

# Before 1.66 only the reporter knows each project's login, on which some viewpoints depend.
board() {
  jq -S '[(.coverage_summary | del(.viewpoints)), .tests, .evidence, [.pages[], .controls[] | [.id, .state, .tests]]]' "$1/results/coverage.json"
}

for pair; do
  project=$scratch/${pair/:/-}
  mkdir "$project"
  cp -R "$root"/fixtures/{shop,support} "$project"
  cd "$project/shop"
  rm -rf recorded test-results othello-out
  echo '{ "type": "module", "private": true }' | tee ../package.json >package.json
  packages=("@playwright/test@${pair#*:}" "$tarballs"/*.tgz)
  case ${pair%:*} in
    npm) npm install --prefix .. --save-dev --no-audit --no-fund --silent "${packages[@]}" ;;
    pnpm) (cd .. && npx --yes pnpm@9.15.9 add --save-dev --silent "${packages[@]}") ;;
  esac
  export PATH=$project/node_modules/.bin:$PATH
  PLAYWRIGHT_JSON_OUTPUT_NAME=test-results/report.json playwright test --trace on --reporter=dot,json,othello-coverage/reporter
  othello --workspace stages collect 2>/dev/null
  othello --workspace stages analyze 2>/dev/null
  diff <(board stages) <(board othello-out)
  jq -e '.coverage_summary.percentage > 30 and .evidence.complete' othello-out/results/coverage.json >/dev/null

  rm -r ../node_modules/othello-coverage-*
  rm -rf ../node_modules/.pnpm/*othello-coverage-{linux,darwin}*
  [[ $(othello --version 2>&1 || true) == *"binary is missing: the package othello-coverage-"* ]]
  echo "$pair: the reporter's board is that of the stages"
done
