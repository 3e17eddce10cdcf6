#!/usr/bin/env bash
# Installs the orchestrator from its packaged crate, and uses it in an empty folder with no checkout beside it.
# With the argument `all`, it also installs by path and from git.
# The builds are debug ones that start from the project's own, so only the crate itself is compiled again.

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
target=$scratch/target
languages=(typescript go python zig ruby java rust)

seed_target() {
  build_orchestrator debug
  mkdir -p "$target/debug"
  cp -a "${CARGO_TARGET_DIR:-target}"/debug/{.fingerprint,build,deps} "$target/debug"
}

# install ROUTE SOURCE..: leaves the binary in $scratch/ROUTE/bin.
install() {
  # Or Cargo would take the crate that the last route built for this one's.
  cargo clean --quiet --package conformance-orchestrator --target-dir "$target"
  CARGO_INCREMENTAL=0 cargo install --quiet --locked --debug \
    --target-dir "$target" --root "$scratch/$1" "${@:2}"
}

from_package() {
  cargo package --quiet --locked --allow-dirty --no-verify --target-dir "$scratch/packed"
  tar -xzf "$scratch"/packed/package/*.crate -C "$scratch/packed"
  install package --path "$scratch"/packed/conformance-orchestrator-*/
  rm -r "$scratch/packed"
}

# In a project's folder, the binary is the one installed beside it.
orchestrator() { ../bin/orchestrator "$@"; }

# new_project ROUTE: an adapter in each language, in $scratch/ROUTE/project.
new_project() (
  mkdir "$scratch/$1/project"
  cd "$scratch/$1/project"
  orchestrator init >/dev/null
  for language in "${languages[@]}"; do
    orchestrator new-adapter "$language" >/dev/null
  done
  orchestrator --impl python,ruby
)

# All seven build and pass, and a bug planted in one handler is blamed on that language alone.
use_project() (
  cd "$scratch/$1/project"
  orchestrator
  for language in "${languages[@]}"; do
    orchestrator check-adapter "$language"
  done

  sed -i 's/\.upcase/.swapcase/' adapters/ruby/handlers.rb
  status=0
  orchestrator --json >report.json || status=$?
  ((status == 1)) || die "the planted bug gave exit $status, not 1"
  blamed=$(ruby -rjson -e 'puts JSON.parse(STDIN.read)["results"].flat_map { |result|
    result["implementations"].reject { |_, answer| answer["status"] == "passed" }.keys }' <report.json)
  [[ $blamed == ruby ]] || die "the bug planted in ruby was blamed on: $blamed"
  echo "The bug planted in ruby was blamed on ruby."
)

seed_target
stage "cargo package" from_package
stage "a new project" new_project package
if [[ ${1:-} == all ]]; then
  stage "cargo install --path" install path --path .
  stage "cargo install --git" install git --git "file://$PWD" --rev "$(git rev-parse HEAD)" conformance-orchestrator
  # They write the same adapters, so building one set tries all three.
  for route in path git; do
    stage "a new project, with the $route install" new_project $route
    diff -r -x __pycache__ "$scratch/$route/project/adapters" "$scratch/package/project/adapters"
  done
fi
stage "seven new adapters" use_project package
