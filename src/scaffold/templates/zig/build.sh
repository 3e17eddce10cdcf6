#!/bin/sh
# Zig's standard library changes with each release, and protocol.zig is written for 0.15.
# Where that is not the `zig` on PATH, it is installed from PyPI into .venv.
set -eu

if zig version 2>/dev/null | grep -q '^0\.15\.'; then
  set -- zig
else
  python3 -m venv .venv
  .venv/bin/pip install --quiet ziglang==0.15.2
  set -- .venv/bin/python -m ziglang
fi
"$@" build-exe handlers.zig --name adapter
