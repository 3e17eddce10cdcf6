#!/bin/sh
set -eu

python3 -m venv .venv
.venv/bin/pip install -q -r requirements.txt
.venv/bin/python -c 'import pysecp256k1' || {
  echo 'uplc needs libsecp256k1: apt-get install libsecp256k1-1, or brew install secp256k1' >&2
  exit 1
}
