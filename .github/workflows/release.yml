name: Release

on:
  push:
    tags: ['v[0-9]+.[0-9]+.[0-9]+']

permissions: {}

jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    # Debian 12 has an older C library than the runners, so its binary runs on more systems.
    container: ${{ startsWith(matrix.os, 'ubuntu') && 'rust:1-bookworm' || '' }}
    timeout-minutes: 45
    permissions:
      contents: read
    defaults:
      run:
        shell: bash
    steps:
      - if: runner.os == 'Windows'
        run: git config --global core.longpaths true
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - name: Check that the tag is the version which the action downloads
        run: |
          source .github/action/common.sh
          test "$GITHUB_REF_NAME" = "v$(version_in .)"
      - run: cargo build --release --locked
      - name: Measure the recorded shop
        run: |
          target/release/othello collect fixtures/shop/recorded
          target/release/othello analyze
      - run: bash .github/action/package.sh target/release dist
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: dist-${{ matrix.os }}
          path: dist
          if-no-files-found: error

  npm-binaries:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    permissions:
      contents: read
    defaults:
      run:
        shell: bash
    steps:
      - if: runner.os == 'Windows'
        run: git config --global core.longpaths true
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq musl-tools
          rustup target add "$(uname -m)-unknown-linux-musl"
          echo "CC_$(uname -m)_unknown_linux_musl=musl-gcc" >> "$GITHUB_ENV"
      - run: bash npm/build.sh
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: npm-binaries-${{ matrix.os }}
          path: target/npm-binaries
          if-no-files-found: error

  # One tarball holds the binaries of all platforms, so that a project's lock file holds on each of them.
  npm:
    needs: npm-binaries
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: npm-binaries-*
          merge-multiple: true
          path: target/npm-binaries
      - run: node npm/pack.js target/npm target/npm-binaries
      - name: Check that the packed command runs
        run: |
          npm install --prefix "$RUNNER_TEMP/project" ./target/npm/*.tgz
          "$RUNNER_TEMP/project/node_modules/.bin/othello" --version
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: dist-npm
          path: target/npm
          if-no-files-found: error

  publish:
    needs: [build, npm]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write # to create the release
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: dist-*
          merge-multiple: true
      - name: Publish the archives with their checksums
        run: |
          cat ./*.sha256 > SHA256SUMS
          sha256sum --check --strict SHA256SUMS
          gh release create "$GITHUB_REF_NAME" ./*.tar.gz ./*.tgz SHA256SUMS --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
