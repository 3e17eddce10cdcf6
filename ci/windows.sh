#!/usr/bin/env bash
# Builds for Windows, and runs the tests of processes and faults under Wine. Arguments go to `cargo test`.
# The tests' adapter is in Python, so this needs one for Windows: WINDOWS_PYTHON names the folder of
# its python.exe, or else micromamba installs conda-forge's.

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

ci/setup.sh wine
python=$(realpath -m "${WINDOWS_PYTHON:-.tools/windows-python}")
if [[ ! -f $python/python.exe ]]; then
  command -v micromamba >/dev/null || die "set WINDOWS_PYTHON, or install micromamba"
  micromamba create --yes --quiet --prefix "$python" --platform win-64 --channel conda-forge \
    --no-deps python=3.11 libffi libzlib
fi

export WINEPREFIX=$PWD/.tools/wine WINEDEBUG=-all WINEPATH="Z:$python;Z:$python/Library/bin"
if [[ ! -f $WINEPREFIX/ready ]]; then
  wineboot --init
  # Rust's standard library imports this, and Wine 8 lacks it.
  x86_64-w64-mingw32-gcc -shared ci/process-prng.c -ladvapi32 \
    -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
  # Cargo gives the tests paths with no drive, so their temporary folders go on the one that is `/`.
  for variable in TEMP TMP; do
    wine reg add 'HKCU\Environment' /v $variable /d 'Z:\tmp' /f
  done
  wineserver --wait
  touch "$WINEPREFIX/ready"
fi

(($#)) || set -- --test windows --test processes --test blame
CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine \
  cargo test --locked --no-fail-fast --target x86_64-pc-windows-gnu "$@"
python3 ci/windows_ctrl_c.py "${CARGO_TARGET_DIR:-target}/x86_64-pc-windows-gnu/debug/orchestrator.exe"
