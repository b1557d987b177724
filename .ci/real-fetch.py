"""Checks `licit fetch` on bare copies of the projects that .ci/real-projects made, against a registry on loopback."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from registry import Registry

BINARY, ROOT = sys.argv[1], Path(sys.argv[2])
PROJECTS = ["app", "workspaces/npm-workspace", "workspaces/berry-workspace", "maven/spring", "maven/pipeline"]
INSTALLED = shutil.ignore_patterns("node_modules", ".venv", ".yarn", ".pnp.*", "wheels", "target")

Json = dict[str, Any]
failures: list[str] = []


def check(holds: bool, claim: str, detail: object = "") -> None:
    print("ok  " if holds else "FAIL", claim, "" if holds else detail)
    if not holds:
        failures.append(claim)


def locked(folder: Path, environment: dict[str, str] | None = None) -> list[Json]:
    """The packages that the lockfiles take from a registry."""
    run = subprocess.run([BINARY, "audit", "--format", "json"], cwd=folder, env=environment, capture_output=True)
    report = json.loads(run.stdout)
    lockfiles = {lockfile["path"] for lockfile in report["lockfiles"]}
    members = {"shop", "shared", "engine", "service", "web", "core", "other", "com.example:core"}
    return [row for row in report["packages"] if row["path"] in lockfiles and row["name"] not in members]


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def is_patched(folder: Path, row: Json) -> bool:
    """Yarn's checksum is then of files that no registry serves."""
    return "@patch:" in (folder / row["path"]).read_text().splitlines()[row["line"] - 1]


def check_project(project: str, expected: list[Json], registry: Registry, scratch: Path) -> None:
    folder = shutil.copytree(ROOT / project, scratch / "tree", ignore=INSTALLED)
    # The JDK decides some of Maven's profiles.
    environment = {**registry.home(scratch / "home"), "PATH": os.environ["PATH"]}
    before = contents(folder)
    run = subprocess.run([BINARY, "fetch"], cwd=folder, env=environment, capture_output=True, text=True)
    check(run.returncode == 0, f"{project}: {run.stdout.strip()}", run.stderr)
    rows = locked(folder, environment)
    difference = {row["purl"] for row in rows} ^ {row["purl"] for row in expected}
    check(
        bool(rows) and not difference, f"{project}: has the {len(rows)} packages of the installed project", difference
    )
    unlicensed = [row["purl"] for row in rows if not row["license"]]
    check(not unlicensed, f"{project}: every package has a licence", unlicensed)
    hashed = [row for row in rows if row["integrity"]["hashes"] and not is_patched(folder, row)]
    unverified = [row["purl"] for row in hashed if row["integrity"]["status"] != "verified"]
    check(not unverified, f"{project}: all {len(hashed)} hashes are verified", unverified)
    check(contents(folder) == before, f"{project}: the tree is unchanged")
    registry.requests.clear()
    again = subprocess.run([BINARY, "fetch"], cwd=folder, env=environment, capture_output=True)
    check(
        again.returncode == 0 and not registry.requests,
        f"{project}: a second fetch makes no request",
        registry.requests,
    )


with tempfile.TemporaryDirectory() as name:
    scratch = Path(name)
    installed = {project: locked(ROOT / project) for project in PROJECTS}
    rows = [row for each in installed.values() for row in each]
    registry = Registry(scratch / "registry")
    registry.add_npm(
        {f"{row['name']}@{row['version']}" for row in rows if row["ecosystem"] == "npm"}, ROOT / "caches/served-npm"
    )
    registry.add_python(
        {f"{row['name']}=={row['version']}" for row in rows if row["ecosystem"] == "pypi"},
        ROOT / "caches/served-wheels",
    )
    registry.add_caches(ROOT / "caches")
    for project, expected in installed.items():
        check_project(project, expected, registry, scratch / project)
sys.exit(f"{len(failures)} checks failed" if failures else 0)
