#!/usr/bin/env bash
# Rewrites every source file in the layout that ci/lint.sh asks for.

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

files() { git ls-files -z --cached --others --exclude-standard -- "$@" ':!tests/fixtures'; }

files '*.rs' | xargs -0 rustfmt --edition 2024
files '*.py' | xargs -0 ruff check --quiet --select I --fix
files '*.py' | xargs -0 ruff format --quiet
files '*.ts' '*.mts' '*.js' '*.mjs' '*.cjs' '*.css' | xargs -0 prettier --log-level warn --write
files '*.go' | xargs -0 gofmt -w
files '*.rb' | xargs -0 rubocop --config ci/linters/rubocop.yml --format quiet --fix-layout
files '*.zig' | xargs -0 zig fmt
