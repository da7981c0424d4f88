# Measures coverage on each pull request, and compares it with the last successful run on main.
# Save as .github/workflows/coverage.yml, and replace OWNER with the owner of your copy of Othello.
name: Coverage

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

jobs:
  coverage:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      actions: read # to fetch the baseline
      pull-requests: write # to write the comment
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - uses: actions/setup-node@48b55a011bda9f5d6aeb4c2d9c7362e8dae4041e # v6.4.0
        with:
          node-version: 22
      - run: npm ci
      - run: npx playwright install --with-deps chromium

      # The gates that need a baseline are skipped until main has had a successful run.
      - name: Fetch the baseline
        id: baseline
        if: github.event_name == 'pull_request'
        run: |
          run=$(gh run list --workflow "$GITHUB_WORKFLOW" --branch "$GITHUB_BASE_REF" --event push --status success \
            --limit 1 --json databaseId --jq '.[].databaseId')
          if [ -n "$run" ] && gh run download "$run" --name othello --dir "$RUNNER_TEMP/baseline"; then
            echo "file=$RUNNER_TEMP/baseline/results/coverage.json" >> "$GITHUB_OUTPUT"
          else
            echo "::warning::There is no baseline, so nothing is compared."
          fi
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

      # Failed tests fail the job later, through `fail-on: failed`, so that you still get a report.
      - run: npx playwright test || true
      - uses: OWNER/othello@v0.1.0
        with:
          baseline: ${{ steps.baseline.outputs.file }}
          fail-on: failed ${{ steps.baseline.outputs.file && 'weakened regression new-gaps' || '' }}
          github-comment: true

      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: ${{ !cancelled() }}
        with:
          name: othello
          path: othello-out
          overwrite: true
