#!/usr/bin/env bash
# Everything that CI checks. It uses the debug binary, which `cargo test` builds anyway.

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

stage "tools" ci/setup.sh all
stage "lint" ci/lint.sh project
stage "build" build_orchestrator debug
stage "nightly suite" orchestrator --suite nightly
stage "tests" cargo test --locked
if grep -q '^\[audit[].]' Config.toml; then
  stage "audit" orchestrator audit
fi
stage "install check" ci/install-check.sh
stage "examples" ci/examples.sh quick
# After their runs, which install the dependencies that the type checkers need.
stage "lint the examples" ci/lint.sh examples
if [[ -f ci/workflows.sh ]]; then
  stage "workflows" bash ci/workflows.sh
fi
echo "All stages passed in $SECONDS s."
