# Makes one coverage report for a suite that runs in shards. Each shard uploads Othello's small workspace instead of its traces.
# Save as .github/workflows/coverage.yml, and replace OWNER with the owner of your copy of Othello.
name: Sharded coverage

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

jobs:
  shard:
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - uses: actions/setup-node@48b55a011bda9f5d6aeb4c2d9c7362e8dae4041e # v6.4.0
        with:
          node-version: 22
      - run: npm ci
      - run: npx playwright install --with-deps chromium
      - run: npx playwright test --shard "$SHARD"
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: OWNER/othello@v0.1.0
        if: ${{ !cancelled() }}
        with:
          stage: collect
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: ${{ !cancelled() }}
        with:
          name: othello-shard-${{ matrix.shard }}
          path: othello-out
          overwrite: true

  coverage:
    needs: shard
    # If a shard uploaded nothing, the report names it and every gate fails.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write # to write the comment
    steps:
      # This job needs the same othello.yml as the shards.
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: othello-shard-*
          path: shards
      - uses: OWNER/othello@v0.1.0
        with:
          paths: shards
          fail-on: failed
          github-comment: true
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: ${{ !cancelled() }}
        with:
          name: othello
          path: othello-out
          overwrite: true
