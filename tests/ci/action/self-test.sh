# shellcheck shell=bash
# Runs the self-test workflow with act.

# shellcheck source=tests/ci/action/support.sh
source "$ROOT/tests/ci/action/support.sh"

mkdir repository
(
  cd repository || exit
  copy_from_repository action.yml .github .gitignore Cargo.toml package.json package-lock.json \
    fixtures/shop fixtures/support 'fixtures/lab/recorded/shard-*' tests/ci/action
  commit_all
)
exits 0 run_workflow push self-test --matrix os:ubuntu-latest --env "SHOP_PORT=$(free_port)"

expect_equal "$(grep -c 'Job succeeded' log)" 2
expect_text log 'Success - Main Check the outputs'
expect_text log 'Success - Main Check that there is a report all the same'
expect_text log '::error title=Othello%3A a gate failed::fail-under: coverage is 39.4%'
expect_text log 'Summary - ## Othello: 39.4%'
# The title and the button of agent.spec.ts reached the log, as text.
expect_text log 'title from the agent'
expect_text log 'button from the agent'
expect_equal "$(grep -E '##\[|(\||🚧|❗|❓) +::[a-z-]+::' log || true)" ''
