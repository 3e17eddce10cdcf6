"""Follows docs/one-library.md as a maintainer with no Rust would, and times it.

Usage: one_library.py WHEELS [SUITE]. SUITE is a clone of the suite that the page names. Without it,
a few cases of the same shape stand in, so that nothing is fetched from GitHub.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

PAGE = (Path(__file__).resolve().parent.parent / "docs/one-library.md").read_text()
BLOCKS = re.findall(
    r"^```(\w+) ?(?:(\w+)=(\S+))?\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL
)
ADDRESS = re.findall(r'^git = "(.*)"', PAGE, re.MULTILINE)[0]
COMMIT = "git init -q && git add -A && git -c user.name=t -c user.email=t commit -qm t"

CASES = [
    {"name": "second", "selector": "$[1]", "document": [4, 5, 6], "result": [5]},
    {
        "name": "any order",
        "selector": "$.*",
        "document": {"p": 1, "q": 2},
        "results": [[1, 2], [2, 1]],
    },
    {"name": "unclosed", "selector": "$[", "invalid_selector": True},
    {"name": "always wrong", "selector": "$.p", "document": {"p": 1}, "result": []},
]
MANIFEST = """
[project]
name = "jsonpath-rfc9535"
version = "99.0"
dependencies = ["iregexp-check", "regex"]

[tool.setuptools.packages.find]
include = ["jsonpath_rfc9535*"]
"""


def shell(script: str, folder: Path, code: int = 0) -> str:
    done = subprocess.run(
        ["bash", "-ec", script], cwd=folder, capture_output=True, text=True, check=False
    )
    if done.returncode != code:
        sys.exit(
            f"{script}\nexited with {done.returncode}:\n{done.stdout}{done.stderr}"
        )
    return done.stdout


def become_maintainer(scratch: Path, suite: Path) -> Path:
    """Sets up the environment, and gives a checkout that starts as the last release."""
    venv.create(scratch / "venv", with_pip=True)
    folders = os.environ["PATH"].split(os.pathsep)
    without_rust = [it for it in folders if not shutil.which("cargo", path=it)]
    os.environ["PATH"] = os.pathsep.join([str(scratch / "venv/bin"), *without_rust])
    os.environ["GIT_CONFIG_GLOBAL"] = str(scratch / "gitconfig")
    (scratch / "gitconfig").write_text(f'[url "{suite}"]\ninsteadOf = {ADDRESS}\n')
    checkout = scratch / "library"
    checkout.mkdir()
    (checkout / "pyproject.toml").write_text(MANIFEST)
    shell("pip install --no-deps --no-compile --target . jsonpath-rfc9535", checkout)
    shell("rm -r bin *.dist-info && git init -q && pip install -e .", checkout)
    return checkout


def follow(checkout: Path) -> str:
    """Does what each block says, and gives the output of the last command."""
    output = ""
    for language, action, name, body in BLOCKS:
        if action:
            (checkout / name).parent.mkdir(parents=True, exist_ok=True)
            with (checkout / name).open({"write": "w", "append": "a"}[action]) as file:
                file.write(body)
        elif language == "sh":
            output = shell(body, checkout)
    return output


def run_job(checkout: Path) -> None:
    """The workflow's own commands in a fresh clone, and then the action's."""
    shell(f"rm -r *.whl *.egg-info && {COMMIT} && git clone -q . ../job", checkout)
    job = checkout.with_name("job")
    workflow = (job / ".github/workflows/conformance.yml").read_text()
    shell("\n".join(re.findall(r"- run: (.*)", workflow)), job)
    shell("orchestrator --report", job)
    with (job / "jsonpath_rfc9535/__init__.py").open("a") as library:
        library.write("_right = compile\n")
        library.write("compile = lambda text: _right(text.replace('[1]', '[0]'))\n")
    if "newly failing" not in shell("orchestrator --report", job, code=1):
        sys.exit("the planted bug is not reported as a regression")


def main() -> None:
    wheels, *clone = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        suite = clone[0] if clone else Path(scratch, "suite")
        if not clone:
            suite.mkdir()
            (suite / "cts.json").write_text(json.dumps({"tests": CASES}))
            shell(COMMIT, suite)
        checkout = become_maintainer(Path(scratch), suite)
        shutil.copy(next(wheels.glob("*.whl")), checkout)
        start = time.perf_counter()
        output = follow(checkout)
        print(f"{output}The page took {time.perf_counter() - start:.1f} s.")
        if not clone and "3 passed, 0 failed, 1 known" not in output:
            sys.exit("the baseline should excuse just the case that is always wrong")
        run_job(checkout)


main()
