"""Builds one system's packages: a wheel, two npm packages, an archive, and their checksums."""

import argparse
import hashlib
import json
import os
import platform
import shutil
import subprocess
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CRATE = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
NAME, VERSION = CRATE["name"], CRATE["version"]

# Rust's name for each system, and Node's. A musl binary is static, so it runs on any Linux.
SYSTEMS = {
    "x86_64-unknown-linux-musl": ("linux", "x64"),
    "aarch64-unknown-linux-musl": ("linux", "arm64"),
    "x86_64-apple-darwin": ("darwin", "x64"),
    "aarch64-apple-darwin": ("darwin", "arm64"),
    "x86_64-pc-windows-msvc": ("win32", "x64"),
    "aarch64-pc-windows-msvc": ("win32", "arm64"),
}


def run(program: str, *arguments: str | Path) -> None:
    # `which` finds npm.cmd on Windows.
    subprocess.run([shutil.which(program) or program, *arguments], cwd=ROOT, check=True)


def build_wheel(target: str, profile: str, out: Path) -> Path:
    options = ["--locked", "--target", target, "--profile", profile]
    if target.endswith("musl"):
        os.environ.setdefault(f"CC_{target.replace('-', '_')}", "musl-gcc")
        options += ["--compatibility", "manylinux_2_17", "musllinux_1_1"]
    run("maturin", "build", *options, "--out", out)
    return next(out.glob("*.whl"))


def unpack_binary(wheel: Path, folder: Path) -> Path:
    """Every package holds the very binary that the wheel does."""
    with zipfile.ZipFile(wheel) as archive:
        entry = next(name for name in archive.namelist() if ".data/scripts/" in name)
        binary = folder / Path(entry).name
        binary.write_bytes(archive.read(entry))
    binary.chmod(0o755)
    return binary


def gather(folder: Path, *files: Path) -> Path:
    folder.mkdir()
    for file in [*files, ROOT / "LICENSE", ROOT / "README.md"]:
        shutil.copy(file, folder)
    return folder


def pack_for_npm(folder: Path, fields: dict[str, object], out: Path) -> None:
    shared = {key: CRATE[key] for key in ("version", "description", "license")}
    (folder / "package.json").write_text(json.dumps(fields | shared, indent=2))
    run("npm", "pack", "--silent", "--pack-destination", out, folder)


def build(target: str, profile: str, scratch: Path) -> Path:
    out = scratch / "out"
    binary = unpack_binary(build_wheel(target, profile, out), scratch)
    system, cpu = SYSTEMS[target]
    own = f"{NAME}-{system}-{cpu}"

    archive = out / f"orchestrator-{VERSION}-{system}-{cpu}"
    folder = gather(scratch / own, binary)
    shutil.make_archive(str(archive), "zip" if system == "win32" else "gztar", folder)

    # npm installs only the optional package that fits the system, so none needs an install script.
    pack_for_npm(folder, {"name": own, "os": [system], "cpu": [cpu]}, out)
    binaries = {f"{NAME}-{'-'.join(names)}": VERSION for names in SYSTEMS.values()}
    launcher = gather(scratch / NAME, ROOT / "packaging/orchestrator.mjs")
    commands = {"orchestrator": "orchestrator.mjs"}
    fields = {"name": NAME, "bin": commands, "optionalDependencies": binaries}
    pack_for_npm(launcher, fields, out)

    sums = [
        f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n"
        for file in sorted(out.iterdir())
    ]
    (out / "SHA256SUMS").write_text("".join(sums), newline="\n")
    return out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    this_linux = f"{platform.machine()}-unknown-linux-musl"
    parser.add_argument("--target", choices=SYSTEMS, default=this_linux)
    parser.add_argument("--profile", default="release", help="Cargo's profile")
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        built = build(options.target, options.profile, Path(scratch))
        shutil.copytree(built, options.out, dirs_exist_ok=True)


main()
