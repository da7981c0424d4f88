#!/usr/bin/env bash
# Builds the npm tarballs for this machine into target/npm. On Linux the binary is static, so that it runs in any image.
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
rm -rf target/npm
node npm/pack.js target/npm "$binary"
