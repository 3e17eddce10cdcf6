#!/usr/bin/env bash
# Runs one suite of every example, or of those named: ci/examples.sh quick|nightly [NAME..]
# An example's corpus is $CORPORA/NAME. One whose corpus is absent is left out, and named.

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

build_orchestrator "${PROFILE:-$profile}"
ran=() absent=() failed=()
for name in "${names[@]}"; do
  config=examples/$name/Config.toml
  [[ -f $config ]] || die "there is no $config"
  if grep -q CORPUS "$config" && [[ ! -d $corpora/$name ]]; then
    echo "Not run: $name needs its corpus in $corpora/$name (see examples/$name/README.md)."
    absent+=("$name")
  elif stage "example $name" env CORPUS="$corpora/$name" orchestrator --config "$config" --suite "$suite"; then
    ran+=("$name")
  else
    failed+=("$name")
  fi
done

echo "Examples that passed: ${ran[*]:-none}. Without a corpus: ${absent[*]:-none}. Failed: ${failed[*]:-none}."
((${#failed[@]} == 0))
