#!/usr/bin/env bash
# Prints the table of docs/performance.md: ci/bench.sh [--pairs N] [NAME..]

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

# Some rows compare with it, where the checkout has that commit.
build_first_release() {
  local commit=ecf9875 home=.tools/first-release
  [[ ! -x $home/target/release/orchestrator ]] && git rev-parse --quiet --verify $commit || return 0
  mkdir -p $home
  git archive $commit | tar -x -C $home
  (cd $home && cargo build --locked --release --target-dir target)
}

{
  ci/setup.sh bench
  build_first_release
  build_orchestrator release
  orchestrator doctor
} >&2
python3 benches/bench.py "$@"
