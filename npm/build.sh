#!/usr/bin/env bash
# Builds this machine's binary into target/npm-binaries, and packs all the binaries there into one tarball in target/npm.
# On Linux the binary is static, so that it runs in any image.
set -euo pipefail
cd "$(dirname "$0")/.."

target=$(rustc -vV | sed -n 's/^host: //p')
if [[ $target == *-linux-gnu ]] && rustup target list --installed 2>/dev/null | grep -qx "${target%gnu}musl"; then
  target=${target%gnu}musl
fi
# With a target named, the flag spares build scripts and macros.
[[ $target == *-apple-* ]] || export RUSTFLAGS="${RUSTFLAGS:-} -C target-feature=+crt-static"
cargo build --release --locked --target "$target"
binary=target/$target/release/othello
[[ $target != *-windows-* ]] || binary+=.exe

own=target/npm-binaries/$(node --print 'process.platform + "-" + process.arch')
mkdir -p "$own"
cp "$binary" "$own"
rm -rf target/npm
node npm/pack.js target/npm target/npm-binaries
