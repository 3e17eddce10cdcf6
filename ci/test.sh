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

tools() {
  ci/setup.sh all
  ci/setup.sh dist
  ci/setup.sh targets
}

# These compile everything again for other targets. They do it in the time that the other stages leave idle.
beside() {
  export CARGO_TARGET_DIR=$PWD/target/beside
  stage "Windows and macOS" nice -n 19 ci/other-systems.sh
  rm -rf target/packages
  stage "build the packages" nice -n 19 python3 packaging/build.py --profile dev --out target/packages
  stage "use the packages" ci/packages-check.sh target/packages
}

# Installing mostly waits for the network, so the compiler works meanwhile.
export WITH_TESTS=1
stage "compile" build_orchestrator debug &
compiling=$!
stage "tools" tools
wait $compiling
beside_log=$(mktemp)
beside >"$beside_log" 2>&1 &
beside_job=$!
trap 'rm "$beside_log"; kill $beside_job 2>/dev/null || true' EXIT
stage "lint" ci/lint.sh project
stage "audit" audit
stage "nightly suite" orchestrator --suite nightly
stage "the protocol files" tests/conformance/run.py
stage "tests" cargo test --locked
stage "install check" ci/install-check.sh
stage "examples" ci/examples.sh quick
# After their runs, which install the dependencies that the type checkers need.
stage "lint the examples" ci/lint.sh examples
stage "workflows" bash ci/workflows.sh
status=0
wait $beside_job || status=$?
cat "$beside_log"
((status == 0)) || exit $status
echo "All stages passed in $SECONDS s."
