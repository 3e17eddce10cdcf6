# shellcheck shell=bash
# Shared by the scripts in this folder: moves to the project's root and puts its tools on PATH.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export PATH="$PWD/.tools/bin:$PATH"
shopt -s nullglob

# stage TITLE COMMAND..: runs the command, and prints how long it took.
stage() {
  local title=$1 start=$SECONDS status
  shift
  echo "==> $title"
  "$@"
  status=$? # set only where the caller tests it; elsewhere a failure has ended the script
  echo "<== $title: $((SECONDS - start)) s"
  return $status
}

die() {
  echo "error: $*" >&2
  exit 2
}

# build_orchestrator debug|release: builds it, and links it into .tools/bin.
# The tests turn on more features of its dependencies. With $WITH_TESTS set, one build serves both.
build_orchestrator() {
  local profile=${1/debug/dev}
  cargo build --locked --profile "$profile" --bin orchestrator ${WITH_TESTS:+--tests}
  mkdir -p .tools/bin
  ln -sf "$(realpath "${CARGO_TARGET_DIR:-target}/$1/orchestrator")" .tools/bin/orchestrator
}
