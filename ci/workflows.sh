#!/usr/bin/env bash
# Checks every GitHub Actions workflow with actionlint: those in the docs, and the project's own, which uses action.yml.

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

version=v1.7.12
if [[ ! -x .tools/bin/actionlint || $(actionlint -version) != "$version"* ]]; then
  echo "Installing with go install into .tools/bin: actionlint $version"
  GOBIN=$PWD/.tools/bin go install "github.com/rhysd/actionlint/cmd/actionlint@$version"
fi

blocks=$(mktemp -d)
trap 'rm -r "$blocks"' EXIT

# Each YAML block becomes a file, named after its page and the line of its fence.
awk -v folder="$blocks" '
  /^```ya?ml/ { page = FILENAME; gsub("/", "-", page); file = folder "/" page "-" FNR ".yml"; next }
  /^```/ { file = "" }
  file { print > file }
' ./*.md docs/*.md examples/*/README.md
mapfile -t workflows < <(grep -rl '^jobs:' "$blocks")
((${#workflows[@]})) || die "the docs hold no workflow"
workflows+=(.github/workflows/*.yml)
actionlint "${workflows[@]}"
echo "Workflows checked: ${#workflows[@]}"
