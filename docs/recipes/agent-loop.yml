# On weekday nights, an AI agent writes tests for the riskiest gaps, in up to three iterations. The workflow then opens a pull request.
# The agent reads your app's pages while it has your API key, so use it only on content that you trust.
#
# 1. Save as .github/workflows/othello-loop.yml, and replace OWNER with the owner of your copy of Othello.
# 2. For Claude Code, run `npx playwright init-agents --loop=claude` and commit what it writes.
# 3. Create the environment `othello-agent`, with the secret ANTHROPIC_API_KEY or COPILOT_GITHUB_TOKEN.
#    To approve each iteration before it starts, add required reviewers to that environment.
# 4. In the repository's settings, allow GitHub Actions to create pull requests.
name: Othello loop

on:
  schedule:
    - cron: '17 18 * * 0-4' # 03:17 in Japan, Monday to Friday
  workflow_dispatch:

permissions: {}

concurrency: othello-loop

env:
  AGENT: claude # or copilot
  TESTS: tests # the only folder whose changes are kept

jobs:
  measure:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions: &read
      contents: read
    outputs: &outputs
      continue: ${{ steps.othello.outputs.continue }}
    steps:
      - &checkout
        uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - &node
        uses: actions/setup-node@48b55a011bda9f5d6aeb4c2d9c7362e8dae4041e # v6.4.0
        with:
          node-version: 22
      - &install
        run: npm ci && npx playwright install --with-deps chromium
      - &test
        run: npx playwright test || true
      - &measure
        id: othello
        uses: OWNER/othello@v0.1.0
        with:
          stage: collect analyze report
          max-iterations: 3
      - &pack
        name: Keep the new tests with the workspace
        run: |
          git add --all -- "$TESTS"
          git diff --cached --binary -- "$TESTS" > othello-out/tests.patch
      - &upload
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: othello
          path: othello-out
          overwrite: true

  iteration-1:
    needs: measure
    if: needs.measure.outputs.continue == 'true'
    environment: othello-agent
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions: *read
    outputs: *outputs
    steps: &iteration
      - *checkout
      - *node
      - *install
      - &download
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: othello
          path: othello-out
      - &unpack
        name: Restore the new tests
        run: git apply --index --allow-empty --include="$TESTS/*" othello-out/tests.patch
      - id: plan
        uses: OWNER/othello@v0.1.0
        with:
          stage: plan
      - name: Claude Code
        if: env.AGENT == 'claude'
        run: |
          npx --yes @anthropic-ai/claude-code@2.1.358 -p "Follow the instructions in $INSTRUCTIONS" \
            --mcp-config .mcp.json --allowedTools "Read,Edit,Write,Bash(othello show:*),mcp__playwright-test"
        env:
          INSTRUCTIONS: ${{ steps.plan.outputs.instructions }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - name: Copilot
        if: env.AGENT == 'copilot'
        run: npx --yes @github/copilot@1.0.102 -p "Follow the instructions in $INSTRUCTIONS" --allow-all-tools --no-ask-user
        env:
          INSTRUCTIONS: ${{ steps.plan.outputs.instructions }}
          COPILOT_GITHUB_TOKEN: ${{ secrets.COPILOT_GITHUB_TOKEN }}
      - name: Undo changes to the app
        run: git restore -- . ":(exclude)$TESTS"
      - *test
      - *measure
      - *pack
      - *upload

  iteration-2:
    needs: iteration-1
    if: needs.iteration-1.outputs.continue == 'true'
    environment: othello-agent
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions: *read
    outputs: *outputs
    steps: *iteration

  iteration-3:
    needs: iteration-2
    if: needs.iteration-2.outputs.continue == 'true'
    environment: othello-agent
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions: *read
    outputs: *outputs
    steps: *iteration

  # Only this job has write access. It runs neither the agent nor the agent's tests.
  # If a later iteration failed or was not approved, the pull request has the tests of the earlier ones.
  # If the agent weakened a test, this job fails and opens no pull request.
  pull-request:
    needs: [iteration-1, iteration-2, iteration-3]
    if: ${{ !cancelled() && needs.iteration-1.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write # to push the branch
      pull-requests: write # to open the pull request
    steps:
      - *checkout
      - *download
      - id: report
        uses: OWNER/othello@v0.1.0
        with:
          stage: report
          fail-on: weakened
      - *unpack
      - name: Open a pull request
        run: |
          git diff --cached --quiet && exit
          branch=othello/tests-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT
          git switch --create "$branch"
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --message 'Add tests for the riskiest gaps'
          gh auth setup-git
          git push origin "$branch"
          gh pr create --head "$branch" --base "$GITHUB_REF_NAME" --title 'Add tests for the riskiest gaps' --body-file "$SUMMARY"
        env:
          GH_TOKEN: ${{ github.token }}
          SUMMARY: ${{ steps.report.outputs.summary }}
