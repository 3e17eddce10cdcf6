#!/usr/bin/env bash
# Everything that CI checks. It uses the debug binary, which `cargo test` builds anyway.

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

stage "tools" ci/setup.sh all
stage "lint" ci/lint.sh project
stage "build" build_orchestrator debug
# Against where this branch left main; on main, against the commit before, or else $AUDIT_BASE.
stage "audit" orchestrator audit ${AUDIT_BASE:+--base "$AUDIT_BASE"}
stage "nightly suite" orchestrator --suite nightly
stage "tests" cargo test --locked
stage "install check" ci/install-check.sh
stage "examples" ci/examples.sh quick
# After their runs, which install the dependencies that the type checkers need.
stage "lint the examples" ci/lint.sh examples
if [[ -f ci/workflows.sh ]]; then
  stage "workflows" bash ci/workflows.sh
fi
echo "All stages passed in $SECONDS s."
