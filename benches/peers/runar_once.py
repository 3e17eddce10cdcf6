"""The Rúnar example's Python handler, as a program that compiles one case and exits."""

# mypy: disable-error-code="import-not-found"

import json
import sys

from main import compile_contract
from protocol import Context, Rejection

try:
    json.dump(compile_contract(json.load(sys.stdin), Context("", {}, {})), sys.stdout)
except Rejection as rejection:
    print(rejection, file=sys.stderr)
    sys.exit(65)
