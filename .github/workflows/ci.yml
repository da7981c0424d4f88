name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - name: Install micromamba
        run: |
          gh release download --repo mamba-org/micromamba-releases --pattern micromamba-linux-64 --dir "$RUNNER_TEMP"
          sudo install "$RUNNER_TEMP/micromamba-linux-64" /usr/local/bin/micromamba
        env:
          GH_TOKEN: ${{ github.token }}
      - run: .ci/run

  slow:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - run: make test-slow
