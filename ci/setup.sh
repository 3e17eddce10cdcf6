#!/usr/bin/env bash
# Installs what is missing, and says so.
#   ci/setup.sh toolchains   what the seven adapters need
#   ci/setup.sh examples     also what the examples need
#   ci/setup.sh bench        also the runners that the benchmarks compare with
#   ci/setup.sh all          also the linters, and the browser that the report's tests drive
#   ci/setup.sh dist         what builds the packages
#   ci/setup.sh targets      Rust's libraries for Windows and macOS
#   ci/setup.sh mutants      cargo-mutants
#   ci/setup.sh wine         what builds for Windows, and runs it here
# System packages come from apt; all else goes under .tools/, with its commands in .tools/bin.

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

# has NAME: whether that command, or shared library, is installed.
has() {
  case $1 in
    lib*.so*) [[ $(/sbin/ldconfig -p) == *"$1"* ]] ;;
    *) command -v "$1" >/dev/null ;;
  esac
}

# Debian's builds of these are too old, so they are left to the user.
require() { has "$1" || die "$1 is not on PATH: install $2, and run this again"; }

# from_debian NAME:PACKAGE..: installs the package of each missing command or library.
from_debian() {
  local pair missing=() as_root=()
  for pair in "$@"; do
    has "${pair%:*}" || missing+=("${pair#*:}")
  done
  ((${#missing[@]})) || return 0
  has apt-get || die "install these with your package manager, and run this again: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# from_pypi NAME REQUIREMENTS: a virtual environment in .tools/NAME, made again when the pins change.
from_pypi() {
  local home=.tools/$1
  cmp -s "$2" "$home/installed" && return
  echo "Installing from PyPI into $home: $(xargs <"$2")"
  python3 -m venv --clear "$home"
  "$home/bin/pip" install --quiet --disable-pip-version-check -r "$2"
  cp "$2" "$home/installed"
}

node_linters() {
  local home=.tools/node
  mkdir -p $home
  # ESLint looks for its plugins beside its config.
  cp ci/linters/{package.json,package-lock.json,eslint.config.mjs} $home
  cmp -s $home/package-lock.json $home/installed && return
  echo "Installing from npm into $home: eslint, prettier, typescript"
  npm ci --prefix $home --no-audit --no-fund
  cp $home/package-lock.json $home/installed
}

link() { ln -sfr "$@" .tools/bin/; }

toolchains() {
  require cargo "Rust (https://rustup.rs)"
  require go "Go 1.22 or later (https://go.dev/dl)"
  require npm "Node.js 20.19 or later (https://nodejs.org)"
  from_debian python3:python3-venv ruby:ruby javac:default-jdk-headless mvn:maven
  from_pypi zig ci/zig-requirements.txt
  link .tools/zig/lib/python*/site-packages/ziglang/zig
}

examples() {
  toolchains
  from_debian libsecp256k1.so:libsecp256k1-1 fy-tool:libfyaml-utils
}

bench() {
  toolchains
  from_pypi bowtie benches/peers/requirements.txt
  if [[ ! -x .tools/bin/toml-test ]]; then
    echo "Installing with go into .tools/bin: toml-test 2.2.0"
    GOBIN=$PWD/.tools/bin go install github.com/toml-lang/toml-test/v2/cmd/toml-test@v2.2.0
  fi
}

all() {
  examples
  from_debian rubocop:rubocop checkstyle:checkstyle shellcheck:shellcheck chromium:chromium \
    json_pp:perl ps:procps
  if ! cargo fmt --version >/dev/null || ! cargo clippy --version >/dev/null; then
    echo "Installing with rustup: rustfmt, clippy"
    rustup component add rustfmt clippy
  fi
  from_pypi python ci/linters/requirements.txt
  node_linters
  link .tools/python/bin/{ruff,mypy} .tools/node/node_modules/.bin/{eslint,prettier,tsc}
}

rust_targets() {
  local installed target
  installed=$(rustup target list --installed)
  for target; do
    [[ $installed == *"$target"* ]] || rustup target add "$target"
  done
}

dist() {
  require npm "Node.js 20.19 or later (https://nodejs.org)"
  from_debian python3:python3-venv musl-gcc:musl-tools
  rust_targets "$(uname -m)-unknown-linux-musl"
  from_pypi maturin packaging/requirements.txt
  link .tools/maturin/bin/maturin
}

for_wine() {
  from_debian x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32 wine:wine wineserver:wine64
  rust_targets x86_64-pc-windows-gnu
}

mutants() {
  [[ -x .tools/bin/cargo-mutants ]] && return
  echo "Installing with cargo into .tools/bin: cargo-mutants 27.1.0"
  cargo install --quiet --locked --root .tools cargo-mutants@27.1.0
}

mkdir -p .tools/bin
case ${1:-} in
  toolchains) toolchains ;;
  examples) examples ;;
  bench) bench ;;
  all) all ;;
  dist) dist ;;
  targets) rust_targets x86_64-pc-windows-gnu aarch64-apple-darwin ;;
  mutants) mutants ;;
  wine) for_wine ;;
  *) die "usage: ci/setup.sh toolchains|examples|bench|all|dist|targets|mutants|wine" ;;
esac
