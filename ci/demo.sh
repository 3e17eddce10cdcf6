#!/usr/bin/env bash
# From a fresh machine to the nightly suite on seven languages.

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

# The suite is small, so an optimised build would cost minutes and save a second. Installing mostly
# waits for the network, so the compiler works meanwhile.
command -v cargo >/dev/null || die "cargo is not on PATH: install Rust (https://rustup.rs), and run this again"
stage "build" build_orchestrator debug &
building=$!
stage "toolchains" ci/setup.sh toolchains
wait $building
stage "nightly suite" orchestrator --suite nightly

cat <<END

To go on from here:
  export PATH="$PWD/.tools/bin:\$PATH"
  orchestrator --suite nightly
  orchestrator --inspect base64.decode/no-padding
That is a debug build. For your own projects, install a package or run: cargo install --locked --path .
END
