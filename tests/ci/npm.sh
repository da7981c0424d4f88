#!/usr/bin/env bash
# npm.sh [MANAGER:PLAYWRIGHT...]: follows the README's quick start in a new project, and then in a teammate's clone of it.
# The managers are npm, pnpm, yarn1 and yarn4. TARBALLS names a folder with the tarball. Without it, one is packed around OTHELLO.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
current=$(jq -r '.devDependencies["@playwright/test"]' package.json)
(($#)) || set -- "npm:$current" pnpm:1.40.1 "yarn1:$current" "yarn4:$current"

fail() {
  echo "npm.sh: $1" >&2
  exit 1
}

# The line of the README's code that begins so.
readme_line() {
  grep --max-count 1 "^$1" "$root/README.md" || fail "the README has no line that begins with $1"
}

# Runs Node as if it were on another platform, as far as the package can tell.
node_on() {
  node --import "data:text/javascript,Object.defineProperties(process,{platform:{value:'${1%-*}'},arch:{value:'${1#*-}'}})" "${@:2}"
}

# Packs OTHELLO for this platform, and a script in place of the binary of another.
pack() {
  local own
  own=$scratch/binaries/$(node --print 'process.platform + "-" + process.arch')
  mkdir -p "$own" "$scratch/binaries/freebsd-arm64"
  strip -o "$own/othello" "${OTHELLO:?}"
  printf '#!/bin/sh\necho the other binary\n' >"$scratch/binaries/freebsd-arm64/othello"
  GITHUB_SERVER_URL=https://git.example GITHUB_REPOSITORY=team/othello node npm/pack.js "$1" "$scratch/binaries" >/dev/null
  tar -xzf "$1"/*.tgz -C "$scratch"
  jq -e '.repository.url == "git+https://git.example/team/othello.git"' "$scratch/package/package.json" >/dev/null || fail 'the package has no repository'
  [[ $(node_on freebsd-arm64 "$scratch/package/othello.js") == 'the other binary' ]] || fail 'another platform does not get its own binary'
  [[ $(node_on aix-ppc64 "$scratch/package/othello.js" 2>&1 || true) == *'has no binary for aix-ppc64'* ]] || fail 'a missing binary is not explained'
}

# Sets the commands with which a manager adds a package, installs from its lock file, and runs a package's command.
use_manager() {
  local tools=$root/target/tools/package-managers
  [[ $1 == npm || -d $tools/node_modules ]] ||
    npm install --prefix "$tools" --silent --no-bin-links pnpm@9.15.9 yarn@1.22.22 @yarnpkg/cli-dist@4.19.0
  local pnpm="node $tools/node_modules/pnpm/bin/pnpm.cjs" yarn1="node $tools/node_modules/yarn/bin/yarn.js"
  local yarn4="node $tools/node_modules/@yarnpkg/cli-dist/bin/yarn.js"
  case $1 in
    npm) add='npm install --save-dev' install='npm ci' run=npx ;;
    pnpm) add="$pnpm add -D" install="$pnpm install --frozen-lockfile" run="$pnpm exec" ;;
    yarn1) add="$yarn1 add -D" install="$yarn1 install --frozen-lockfile" run="$yarn1 --silent" ;;
    yarn4) add="$yarn4 add -D" install="$yarn4 install --immutable" run=$yarn4 ;;
    *) fail "$1 is no package manager" ;;
  esac
}

# Runs a command line, and shows its output only if it fails.
quietly() {
  bash -c "$1" >"$scratch/log" 2>&1 || fail "$1 failed: $(cat "$scratch/log")"
}

expect_in_log() {
  grep -qF "$1" "$scratch/log" || fail "$1 is missing from: $(cat "$scratch/log")"
}

# Before 1.66 only the reporter knows each project's login, on which some viewpoints depend.
board() {
  jq -S '[(.coverage_summary | del(.viewpoints)), .tests, .evidence, [.pages[], .controls[] | [.id, .state, .tests]]]' "$1/results/coverage.json"
}

clone=$scratch/clone
mkdir -p "$clone/target/npm"
if [[ ${TARBALLS:-} ]]; then cp "$TARBALLS"/*.tgz "$clone/target/npm"; else pack "$clone/target/npm"; fi
tar -xzOf "$clone"/target/npm/*.tgz package/README.md | grep -qF "$(readme_line 'npx playwright test --trace')" || fail "the package's README has another quick start"
tar -xzOf "$clone"/target/npm/*.tgz package/package.json | jq -e 'keys | all(test("ependencies|scripts") | not)' >/dev/null || fail 'the package needs more than itself'
for start in 'npm install' 'npx playwright test --trace' "reporter: .*othello"; do
  grep -qF "$(readme_line "$start")" README.ja.md || fail "README.ja.md has another line for $start"
done

unset OTHELLO
PATH=$(tr : '\n' <<<"$PATH" | grep -v 'cargo\|rustup' | paste -sd :)
registry=$(npm config get registry)
export SHOP_PORT=${SHOP_PORT:-4391} PLAYWRIGHT_CHROMIUM_USE_HEADLESS_NEW=1 npm_config_audit=false npm_config_fund=false
# Yarn 4 reads no setting of npm's, and in CI it would refuse to write a lock file.
export YARN_NPM_REGISTRY_SERVER=$registry YARN_ENABLE_IMMUTABLE_INSTALLS=false YARN_ENABLE_HARDENED_MODE=0 YARN_ENABLE_TELEMETRY=0

for pair; do
  manager=${pair%:*} playwright=${pair#*:}
  use_manager "$manager"
  project=$scratch/$manager-$playwright
  mkdir -p "$project/first"
  cp -R "$root/fixtures/support" "$project"
  echo '{ "type": "module" }' >"$project/support/package.json"
  cd "$project/first"
  cp -R "$root"/fixtures/shop/{app,public,tests,server.js,playwright.config.ts} .
  # One manager runs the whole suite, and for the others one file is enough.
  [[ $manager == pnpm ]] || find tests -name '*.spec.ts' ! -name browse.spec.ts -delete
  echo '{ "name": "shop", "type": "module", "private": true }' >package.json
  quietly "$add @playwright/test@$playwright"

  quietly "$(readme_line 'cp ' | sed "s|PATH_TO_THE_CLONE|$clone|")"
  quietly "$(readme_line 'npm install' | sed "s|npm install --save-dev|$add|")"
  test_command=$(readme_line 'npx playwright test --trace' | sed "s|^npx|$run|")
  minor=${playwright#*.}
  if ((${minor%.*} < 63)); then
    test_command=${test_command% --add-reporter*}
    entry=$(readme_line 'reporter: .*othello' | grep -o "\['othello[^]]*]")
    sed -i "s|^\(  reporter: .*\)],\$|\1, $entry],|" playwright.config.ts
  fi

  # The teammate has only what is committed: neither Othello's clone nor the first project's packages.
  printf '%s\n' node_modules .yarn '.pnp.*' >.gitignore
  quietly 'git init && git add . && git -c user.name=test -c user.email=test@example.com commit --message "Add Othello" && git clone . ../second'
  cd ../second
  rm -rf ../first
  mv "$clone" "$clone-away"
  quietly "$install"
  mv "$clone-away" "$clone"
  quietly "$test_command"
  expect_in_log 'What to test next'
  # The project's own reporters are list and json.
  expect_in_log '✓'
  [[ -s test-results/report.json ]] || fail "$pair did not run the project's own reporters"
  quietly "$run othello --version"

  if [[ $manager == pnpm ]]; then
    quietly "$run othello --workspace stages collect && $run othello --workspace stages analyze"
    diff <(board stages) <(board othello-out)
    jq -e '.coverage_summary.percentage > 30 and .evidence.complete' othello-out/results/coverage.json >/dev/null
  elif [[ $manager == npm ]]; then
    quietly "$run playwright test --trace on --reporter=list,othello-coverage/reporter"
    expect_in_log 'What to test next'
  fi
  echo "$pair: the quick start works in a fresh clone"
done
