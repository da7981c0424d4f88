# The action as a user calls it. tests/ci/action.sh runs this file with act, which can fetch no other action.
name: Self-test

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  loop:
    name: Two iterations on the shop
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - run: npm ci --no-audit --no-fund

      - run: npx playwright test
        working-directory: fixtures/shop
      - name: Measure the starter suite, and plan
        id: first
        uses: ./
        with:
          stage: collect analyze plan
          working-directory: fixtures/shop

      - name: Play the agent
        if: steps.first.outputs.continue == 'true'
        run: |
          grep -q 'Test Scenarios' "$INSTRUCTIONS"
          cp ../../tests/ci/action/agent.spec.ts tests/
          npx playwright test --reporter=json > report.json
          mv report.json test-results/
        working-directory: fixtures/shop
        env:
          INSTRUCTIONS: ${{ steps.first.outputs.instructions }}
      - name: Measure again, and stop
        id: second
        if: steps.first.outputs.continue == 'true'
        uses: ./
        with:
          stage: collect analyze plan
          working-directory: fixtures/shop
          max-iterations: 1

      - name: Fail a gate
        id: gate
        continue-on-error: true
        uses: ./
        with:
          stage: report
          working-directory: fixtures/shop
          fail-under: 99
          fail-on: failed, flaky

      - name: Check the outputs
        run: |
          source tests/ci/action/expect.sh
          # tests/expected/shop.json has 27 of 70 pages, controls and readouts tested. The agent tests one more, and reveals one.
          expect_equal "$FIRST" 'true continue 2 38.6 43'
          expect_equal "$SECOND" 'false max_iterations 2 39.4 43 []'
          expect_equal "$GATE" 'failure 1 39.4'
          expect_text "$SUMMARY" '| fail-under | **failed** |'
          expect_text "$SUMMARY" '| flaky | passed |'
          expect_text "$JUNIT" 'name="gate fail-under"'
          expect_text "$HTML" '39.4'
          # The binary is on PATH. Its JSON lands in the log, the agent's awkward text included.
          othello --workspace fixtures/shop/othello-out analyze --max-iterations 1 --json | grep 'from the agent'
        env:
          FIRST: ${{ steps.first.outputs.continue }} ${{ steps.first.outputs.reason }} ${{ steps.first.outputs.iteration }} ${{ steps.first.outputs.coverage }} ${{ steps.first.outputs.gaps }}
          SECOND: ${{ steps.second.outputs.continue }} ${{ steps.second.outputs.reason }} ${{ steps.second.outputs.iteration }} ${{ steps.second.outputs.coverage }} ${{ steps.second.outputs.gaps }} [${{ steps.second.outputs.instructions }}]
          GATE: ${{ steps.gate.outcome }} ${{ steps.gate.outputs.exit-code }} ${{ steps.gate.outputs.coverage }}
          SUMMARY: ${{ steps.gate.outputs.summary }}
          JUNIT: ${{ steps.gate.outputs.junit }}
          HTML: ${{ steps.gate.outputs.html }}

  recorded:
    name: Bad input on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - if: runner.os == 'Windows'
        run: git config --global core.longpaths true
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - name: Collect two shards of three, and a folder that is not there
        id: othello
        continue-on-error: true
        uses: ./
        with:
          paths: |
            fixtures/lab/recorded/shard-[13]
            no such folder
          output: the report
      - name: Check that there is a report all the same
        run: |
          source tests/ci/action/expect.sh
          expect_equal "$RESULT" 'failure 3 false'
          expect_text "$SUMMARY" 'shard 2/3 is missing'
          expect_text "$SUMMARY" 'no such folder'
        env:
          RESULT: ${{ steps.othello.outcome }} ${{ steps.othello.outputs.exit-code }} ${{ steps.othello.outputs.evidence-complete }}
          SUMMARY: ${{ steps.othello.outputs.summary }}
      - name: Ask for a binary that is not there
        id: missing
        uses: ./
        continue-on-error: true
        with:
          binary: no-such-file
      - name: Check that the failed install has an exit code
        run: |
          source tests/ci/action/expect.sh
          expect_equal "$RESULT" 'failure 2'
        env:
          RESULT: ${{ steps.missing.outcome }} ${{ steps.missing.outputs.exit-code }}
