#!/usr/bin/env bash
# Runs the tests of proof in a CommonJS project with the oldest Playwright that Othello supports.
set -euo pipefail
cd "$(dirname "$0")/../.."

npm install --prefix target/tools/old-playwright --no-audit --no-fund --ignore-scripts @playwright/test@1.40.1
OLD_PLAYWRIGHT=$PWD/target/tools/old-playwright exec npx playwright test -c tests/browser proof --grep "${1:-setup project|lost write|recorded config}"
