#!/usr/bin/env bash
# Prints the table of docs/performance.md: ci/bench.sh [--pairs N] [NAME..]

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

{
  ci/setup.sh bench
  build_orchestrator release
  orchestrator doctor
} >&2
python3 benches/bench.py "$@"
