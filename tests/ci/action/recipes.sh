# shellcheck shell=bash
# Runs the GitHub recipes with act. Othello and git are real; the other actions, Playwright, gh and the agent are stand-ins.

# shellcheck source=tests/ci/action/support.sh
source "$ROOT/tests/ci/action/support.sh"

export STORE=$PWD/store
mkdir bin repository "$STORE"
for command in npm npx gh; do ln -s "$ROOT/tests/ci/action/stand-ins/command.sh" "bin/$command"; done
PATH=$PWD/bin:$PATH
git init --quiet --bare origin.git
(
  cd repository || exit
  copy_from_repository action.yml .github/action .gitignore Cargo.toml tests/ci/action/stand-ins
  mv tests/ci/action/stand-ins .
  mkdir .github/workflows
  touch app.js tests/starter.spec.ts
  for recipe in pull-request sharded agent-loop drafts-loop; do
    # There is no GitHub to comment on, and act does not know strategy.job-total.
    sed -E -e 's|uses: OWNER/othello@.*|uses: ./|' -e '/actions\/checkout/! s|uses: actions/([a-z-]+)@.*|uses: ./stand-ins/\1|' \
      -e '/github-comment:/d' -e 's/strategy\.job-total/3/' "$ROOT/docs/recipes/$recipe.yml" >".github/workflows/$recipe.yml"
  done
  commit_all
  git remote add origin "$OLDPWD/origin.git"
)
summary=$STORE/othello/reports/summary.md
branch() { git -C origin.git branch --list --format '%(refname)' "othello/$1-*"; }

# The first pull request has no baseline, and leaves one.
exits 0 run_workflow pull_request pull-request
expect_text log 'There is no baseline'
exits 0 run_workflow pull_request pull-request
expect_text "$summary" '| regression | passed |'
# The home page's test only touches Reset.
baseline=$STORE/othello/results/coverage.json
sed -i 's/"state": "touched"/"state": "tested"/' "$baseline"
exits 1 run_workflow pull_request pull-request
expect_text "$summary" '| regression | **failed** |'

exits 0 run_workflow push sharded
expect_text "$summary" 'complete; every test that ran has a trace'
expect_text "$summary" '3 passed'
rm -r "$STORE"/othello*
exits 1 run_workflow push sharded --matrix shard:1 --matrix shard:3
expect_text "$summary" 'shard 2/3 is missing'

# The second iteration brings no new test, so there is no third.
exits 0 run_workflow schedule agent-loop
expect_text "$STORE/pull-request.md" 'stop (agent_idle)'
expect_equal "$(git -C origin.git show --name-only --format= "$(branch tests)")" tests/more.spec.ts
expect_equal "$(git -C origin.git show "$(branch tests):tests/more.spec.ts" | xargs)" 'instruction_iteration-2.md instruction_iteration-3.md'

# No replayed run holds a probe, so a file stands in for the drafts. The probes must not be proposed.
rm "$STORE/pull-request.md"
mkdir repository/tests/drafts
echo '// a draft' >repository/tests/drafts/draft.spec.ts
exits 0 run_workflow schedule drafts-loop
expect_text "$STORE/pull-request.md" '**Decision:** stop'
expect_equal "$(git -C origin.git show --name-only --format= "$(branch drafts)")" tests/drafts/draft.spec.ts
