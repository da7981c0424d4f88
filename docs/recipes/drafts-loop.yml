# Othello writes the missing tests itself, without AI or an API key, and opens a pull request.
# These tests only read. To let them send forms, start the app with data that you can throw away,
# and put `drafts: { allow: [write] }` in othello.yml.
#
# 1. Save as .github/workflows/othello-drafts.yml, and replace OWNER with the owner of your copy of Othello.
# 2. In the repository's settings, allow GitHub Actions to create pull requests.
name: Othello drafts

on:
  schedule:
    - cron: '47 18 * * 0' # 03:47 on Monday in Japan
  workflow_dispatch:

permissions: {}

concurrency: othello-drafts

env:
  DRAFTS: tests/drafts

jobs:
  drafts:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: write # to push the branch
      pull-requests: write # to open the pull request
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - uses: actions/setup-node@48b55a011bda9f5d6aeb4c2d9c7362e8dae4041e # v6.4.0
        with:
          node-version: 22
      - run: npm ci && npx playwright install --with-deps chromium
      - uses: OWNER/othello@v0.1.0
        with:
          stage: install

      - name: Measure and draft until the loop has finished
        run: |
          code=0
          while [ "$code" = 0 ]; do
            npx playwright test || true
            othello collect
            othello analyze
            othello plan --drafts "$DRAFTS" --exit-code || code=$?
          done
          # Exit code 10 means that the loop has finished. Any other code is a failure.
          [ "$code" = 10 ] || exit "$code"

      - id: report
        uses: OWNER/othello@v0.1.0
        with:
          stage: report
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: ${{ !cancelled() }}
        with:
          name: othello
          path: othello-out
          overwrite: true

      - name: Propose the drafts
        run: |
          [ -n "$(git status --porcelain -- "$DRAFTS")" ] || exit 0
          branch=othello/drafts-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT
          git switch --create "$branch"
          git add --all -- "$DRAFTS"
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit --message 'Add draft tests'
          gh auth setup-git
          git push origin "$branch"
          gh pr create --draft --head "$branch" --base "$GITHUB_REF_NAME" --title 'Add draft tests' --body-file "$SUMMARY"
        env:
          GH_TOKEN: ${{ github.token }}
          SUMMARY: ${{ steps.report.outputs.summary }}
