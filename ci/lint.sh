#!/usr/bin/env bash
# Runs each language's formatter, linter and type checker: ci/lint.sh [project] [examples]
# Every check runs, and those that failed are listed at the end.

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

failed=()

check() {
  "$@" || failed+=("${*:1:4}")
}

within() { (cd "$1" && "${@:2}"); }

# files PATTERN..: those that git does not ignore, and that pass the grep in $scope. Fixtures are frozen.
files() {
  git ls-files --cached --others --exclude-standard -- "$@" ':!tests/fixtures' | grep "${scope[@]}" || true
}

# on PATTERNS COMMAND..: checks the files that match any of the patterns, if there are some.
on() {
  local patterns found
  read -ra patterns <<<"$1"
  mapfile -t found < <(files "${patterns[@]}")
  ((${#found[@]} == 0)) || check "${@:2}" "${found[@]}"
}

gofmt_check() { ! gofmt -l "$@" | grep .; }

# The checks that need nothing built.
sources() {
  on '*.rs' rustfmt --check --edition 2024
  on '*.py' ruff format --quiet --check
  on '*.py' ruff check --quiet
  on '*.ts *.mts *.js *.mjs *.cjs *.css' prettier --log-level warn --check
  on '*.ts *.mts *.js *.mjs *.cjs' eslint --config .tools/node/eslint.config.mjs
  on '*.go' gofmt_check
  on '*.rb' rubocop --config ci/linters/rubocop.yml --format quiet
  on '*.zig' zig fmt --check --ast-check
  on '*.java' checkstyle -c ci/linters/checkstyle.xml
  on '*.sh .ci/run' shellcheck --external-sources
}

# python_types FOLDER: against the folder's own packages, where it has some. Tests need no annotations.
python_types() {
  local python=python3 strictness=--strict
  [[ $1 != tests* ]] || strictness=--allow-untyped-defs
  [[ ! -d $1/.venv ]] || python=$1/.venv/bin/python
  on ":(glob)$1/*.py" env MYPYPATH=adapters/python mypy "$strictness" --python-executable "$python"
}

java_warnings() {
  javac -Xlint:all -Werror -d adapters/java/target/lint -cp 'adapters/java/target/dependency/*' "$@"
}

project() {
  scope=(-v ^examples/)
  sources
  check cargo clippy --locked --all-targets -- -D warnings
  check within adapters/rust/cargo cargo clippy --locked --quiet -- -D warnings
  check within adapters/go go vet ./...
  check within adapters/typescript npm run --silent build
  check within adapters/java mvn --quiet --batch-mode
  check java_warnings adapters/java/src/*.java
  for folder in $(files '*.py' | xargs dirname | sort -u); do
    python_types "$folder"
  done
}

# The type checkers need an example's dependencies, which its first run installs.
examples() {
  scope=(^examples/)
  sources
  for example in examples/*; do
    [[ -d $example ]] || continue
    if grep -qs '^build' "$example/Config.toml" && [[ ! -d $example/.orchestrator && ! -d $example/sample/.orchestrator ]]; then
      echo "Types not checked: $example has not been run."
      continue
    fi
    for folder in $(files "$example/*.py" | xargs -r dirname | sort -u); do
      python_types "$folder"
    done
    for config in $(files "$example/*tsconfig.json"); do
      # An adapter that the sample does not use has had no build.
      [[ -d ${config%/*}/node_modules ]] || check within "${config%/*}" npm ci --silent
      check tsc --noEmit -p "$config"
    done
    for module in $(files "$example/*go.mod"); do
      check within "$(dirname "$module")" env CGO_ENABLED=0 go vet ./...
    done
    for manifest in $(files "$example/*Cargo.toml"); do
      check within "$(dirname "$manifest")" cargo clippy --quiet -- -D warnings
    done
  done
}

(($#)) || set -- project examples
for part; do
  case $part in
    project) project ;;
    examples) examples ;;
    *) die "usage: ci/lint.sh [project] [examples]" ;;
  esac
done

if ((${#failed[@]})); then
  printf 'Failed: %s\n' "${failed[@]}" >&2
  exit 1
fi
