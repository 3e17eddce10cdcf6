#!/usr/bin/env bash
# Runs one suite of every example, or of those named: ci/examples.sh quick|nightly [NAME..]
# An example's corpus is $CORPORA/NAME. That is a sample, so its `sample/Config.toml` is used if it has one.
# An example is left out, and named, if its corpus is absent or its config needs a variable that is not set.

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

suite=${1:-}
case $suite in
  quick) profile=debug ;;
  nightly) profile=release ;;
  *) die "usage: ci/examples.sh quick|nightly [NAME..]" ;;
esac
shift
corpora=$(realpath -m "${CORPORA:-../shared/corpora}")

names=("$@")
if ((${#names[@]} == 0)); then
  for config in examples/*/Config.toml; do
    names+=("$(basename "$(dirname "$config")")")
  done
fi

# unset_variables CONFIG: those besides CORPUS that it uses with no default.
unset_variables() {
  local variable
  grep -oE '\$\{[A-Z_]+\}' "$1" | tr -dc 'A-Z_\n' | sort -u | while read -r variable; do
    [[ $variable == CORPUS || -n ${!variable:-} ]] || echo "$variable"
  done
}

build_orchestrator "${PROFILE:-$profile}"
ran=() absent=() failed=()
for name in "${names[@]}"; do
  config=examples/$name/Config.toml
  [[ -f $config ]] || die "there is no $config"
  [[ ! -d examples/$name/sample ]] || config=examples/$name/sample/Config.toml
  if grep -q CORPUS "$config" && [[ ! -d $corpora/$name ]]; then
    echo "Not run: $name needs its corpus in $corpora/$name (see examples/$name/README.md)."
    absent+=("$name")
  elif needed=$(unset_variables "$config" | xargs) && [[ -n $needed ]]; then
    echo "Not run: $name needs $needed (see examples/$name/README.md)."
    absent+=("$name")
  elif stage "example $name" env CORPUS="$corpora/$name" orchestrator --config "$config" --suite "$suite"; then
    ran+=("$name")
  else
    failed+=("$name")
  fi
done

echo "Examples that passed: ${ran[*]:-none}. Not run: ${absent[*]:-none}. Failed: ${failed[*]:-none}."
((${#failed[@]} == 0))
