#!/usr/bin/env bash
# Installs the wheel, the npm package and the archive outside the checkout, and uses each with no Rust on PATH.
#   ci/packages-check.sh FOLDER   with the packages that packaging/build.py left there

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
packages=$(realpath "${1:?name the folder of the packages}")
(cd "$packages" && sha256sum --check --quiet SHA256SUMS)

mkdir "$scratch"/{tools,npm,archive}
python3 -m venv "$scratch/wheel"
"$scratch/wheel/bin/pip" install --quiet --disable-pip-version-check --no-index "$packages"/*.whl
(cd "$scratch/npm" && npm install --prefix . --silent --offline --no-audit --no-fund "$packages"/*.tgz)
tar -xzf "$packages"/*.tar.gz -C "$scratch/archive"
[[ $(ldd "$scratch/archive/orchestrator" 2>&1) != *.so* ]] || die "the binary is not static"

# All that a user has.
ln -s "$(python3 -c 'import sys; print(sys.executable)')" "$scratch/tools/python3"
ln -s "$(node --print process.execPath)" "$scratch/tools/node"

# use FOLDER: a new project passes with the command in FOLDER, and fails with a bug planted in it.
use() (
  cd "$(mktemp -d -p "$scratch")"
  folder=$1
  orchestrator() { env PATH="$folder:$scratch/tools" orchestrator "$@"; }
  orchestrator init >/dev/null
  orchestrator new-adapter python >/dev/null
  orchestrator
  sed -i 's/\.upper()/.swapcase()/' adapters/python/handlers.py
  status=0
  orchestrator >/dev/null || status=$?
  ((status == 1)) || die "the planted bug gave exit $status, not 1"
)

stage "the wheel" use "$scratch/wheel/bin"
stage "the npm package" use "$scratch/npm/node_modules/.bin"
stage "the archive" use "$scratch/archive"
stage "docs/one-library.md" python3 ci/one_library.py "$packages"
