#!/usr/bin/env bash
# Compiles and lints the code for Windows and macOS. It links and runs nothing: see ci/windows.sh.

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

ci/setup.sh targets
# With `pure`, blake3 needs no C compiler for those systems.
cargo clippy --locked --quiet --features blake3/pure \
  --target x86_64-pc-windows-gnu --target aarch64-apple-darwin -- -D warnings
