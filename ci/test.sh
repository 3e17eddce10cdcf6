#!/usr/bin/env bash
# Everything that CI checks. It uses the debug binary, which `cargo test` builds anyway.

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

# Against $AUDIT_BASE; else where this branch left main, or on main the commit before.
audit() {
  if [[ -n ${AUDIT_BASE:-} ]]; then
    :
  elif ! git rev-parse --quiet --verify HEAD^ >/dev/null; then
    echo "This checkout has no history, so only uncommitted changes, the ledger and the ceilings are audited."
    AUDIT_BASE=HEAD
  elif [[ $(git rev-parse --is-shallow-repository) == true ]] || ! git show-ref --quiet main; then
    echo "This checkout lacks the history of main, so only the last commit is audited."
    AUDIT_BASE=HEAD^
  fi
  orchestrator audit ${AUDIT_BASE:+--base "$AUDIT_BASE"}
}

# Installing mostly waits for the network, so the compiler works meanwhile.
stage "compile" cargo test --locked --no-run --quiet &
compiling=$!
stage "tools" ci/setup.sh all
wait $compiling
stage "lint" ci/lint.sh project
stage "build" build_orchestrator debug
stage "audit" audit
stage "nightly suite" orchestrator --suite nightly
stage "the protocol files" tests/conformance/run.py
stage "tests" cargo test --locked
stage "install check" ci/install-check.sh
stage "packages" ci/packages-check.sh
stage "Windows and macOS" ci/other-systems.sh
stage "examples" ci/examples.sh quick
# After their runs, which install the dependencies that the type checkers need.
stage "lint the examples" ci/lint.sh examples
stage "workflows" bash ci/workflows.sh
echo "All stages passed in $SECONDS s."
