#!/usr/bin/env python3
"""Installs real packages, and counts how often the default policy is wrong about them.

    bench/packages.py install FOLDER
    bench/packages.py score BINARY FOLDER [--part tune|report] [--list]

Installing needs npm, uv and cargo, and about 35 GB. No package's code is run.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tomllib
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import print_table

PLAN: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
DATE: str = PLAN["date"]
PARTS = ("tune", "report")


@dataclass(frozen=True)
class Project:
    """An application with all that it needs, or one restricted package."""

    name: str
    ecosystem: str
    part: str
    packages: Sequence[str]
    is_restricted: bool = False


def projects() -> list[Project]:
    applications = [
        Project(it["name"], it["ecosystem"], it["part"], it["packages"].split()) for it in PLAN["applications"]
    ]
    restricted = [
        Project(f"restricted/{ecosystem}-{name.replace('/', '-')}", ecosystem, PARTS[number % 2], [name], True)
        for ecosystem, names in PLAN["restricted"].items()
        for number, name in enumerate(names.split())
    ]
    return applications + restricted


def run(folder: Path, *command: str, **environment: str) -> str:
    done = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, text=True, check=True)
    return done.stdout


def install_npm(project: Project, folder: Path) -> None:
    flags = ["--ignore-scripts", "--before", DATE]
    if project.is_restricted:
        # npm cannot install a package without its dependencies.
        archive = folder / run(folder, "npm", "pack", *flags, *project.packages).split()[-1]
        with tarfile.open(archive) as members:
            members.extractall(folder / "unpacked", filter="data")
        place = folder / "node_modules" / project.packages[0]
        place.parent.mkdir(parents=True)
        next((folder / "unpacked").iterdir()).rename(place)
        archive.unlink()
    else:
        (folder / "package.json").write_text('{"private": true}\n')
        run(folder, "npm", "install", *flags, "--legacy-peer-deps", "--no-audit", *project.packages)


def install_pypi(project: Project, folder: Path) -> None:
    flags = ["--system-certs", "--exclude-newer", DATE, "--only-binary", ":all:"]
    flags += ["--no-deps"] if project.is_restricted else []
    run(folder, "uv", "venv", "--python", "3.11")
    run(folder, "uv", "pip", "install", *flags, *project.packages)


def install_cargo(project: Project, folder: Path) -> None:
    dependencies = "".join(f'{name} = "*"\n' for name in project.packages)
    package = '[package]\nname = "app"\nedition = "2024"\n[lib]\npath = "lib.rs"\n'
    (folder / "Cargo.toml").write_text(f"{package}[dependencies]\n{dependencies}")
    (folder / "lib.rs").touch()
    # Cargo's stable releases cannot resolve as of a date.
    as_of = ["-Zunstable-options", "--publish-time", f"{DATE}T00:00:00Z"]
    run(folder, "cargo", "generate-lockfile", *as_of, RUSTC_BOOTSTRAP="1")
    run(folder, "cargo", "fetch", "--locked")


INSTALLERS: dict[str, Callable[[Project, Path], None]] = {
    "npm": install_npm,
    "pypi": install_pypi,
    "cargo": install_cargo,
}


def install(project: Project, root: Path) -> bool:
    folder = root / project.name
    if folder.exists():
        return True
    folder.mkdir(parents=True)
    try:
        INSTALLERS[project.ecosystem](project, folder)
    except subprocess.CalledProcessError as error:
        shutil.rmtree(folder)
        print(f"{project.name} could not be installed:\n{error.stderr[-600:]}", file=sys.stderr)
        return False
    return True


def audit(licit: Path, folder: Path) -> dict[str, Any]:
    done = subprocess.run([licit, "audit", "--format", "json"], cwd=folder, capture_output=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"the audit of {folder} exited {done.returncode}: {done.stderr.decode()}")
    report: dict[str, Any] = json.loads(done.stdout)
    return report


def name_of(purl: str) -> str:
    """`pkg:npm/%40scope/name@1.0.0` gives `npm/@scope/name`."""
    return purl.removeprefix("pkg:").split("@")[0].replace("%40", "@").lower()


def score_applications(licit: Path, root: Path, part: str, is_listed: bool) -> None:
    """A package counts once, whatever its versions. One that was tuned on is not reported on."""
    names: dict[str, set[str]] = {it: set() for it in PARTS}
    violations: dict[tuple[str, str, str], dict[str, Any]] = {}
    for project in projects():
        if project.is_restricted or PARTS.index(project.part) > PARTS.index(part):
            continue
        report = audit(licit, root / project.name)
        at_hand = {it["purl"] for it in report["packages"] if it["purl"]}
        at_hand -= {it["package"] for it in report["violations"] if it["rule"] == "license-unavailable"}
        names[project.part] |= set(map(name_of, at_hand))
        for it in report["violations"]:
            if project.part == part and (it["package"] in at_hand or not it["package"]):
                name = name_of(it["package"]) if it["package"] else f"{project.name}/{it['path']}"
                violations[name, it["rule"], it["message"].replace(project.name, "").split(": ", 1)[-1][:40]] = it
    tuned_on = names["tune"] if part == "report" else set()
    counted = {key: it for key, it in sorted(violations.items()) if key[0] not in tuned_on}
    blocked = {name for (name, _, _), it in counted.items() if it["severity"] == "error"}
    counts = Counter(rule for _, rule, _ in counted)
    counts["violations in all"] = len(counted)
    counts["blocked with cause"] = len(blocked & PLAN["causes"].keys())
    counts["blocked without cause"] = len(blocked - PLAN["causes"].keys())
    counts["passed despite a cause"] = len((names[part] - tuned_on) & PLAN["causes"].keys() - blocked)
    total = len(names[part] - tuned_on)
    if is_listed:
        for (_, rule, _), it in counted.items():
            print(f"{it['severity']} {rule} {it['message']}")
    rows = [[what, str(count), f"{1000 * count / total:.1f}"] for what, count in counts.items()]
    print_table([f"{total} ordinary packages", "Count", "Per 1,000"], rows)


def score_restricted(licit: Path, root: Path, part: str, is_listed: bool) -> None:
    outcomes: Counter[str] = Counter(blocked=0, warned=0, silent=0)
    for project in projects():
        if project.is_restricted and project.part == part:
            name = f"{project.ecosystem}/{project.packages[0]}".lower().replace("_", "-")
            severities = {
                it["severity"]
                for it in audit(licit, root / project.name)["violations"]
                if it["rule"].startswith("license-")
                and name_of(it["package"] or "").replace(".", "-") == name.replace(".", "-")
            }
            outcome = "blocked" if "error" in severities else "warned" if severities else "silent"
            outcomes[outcome] += 1
            if is_listed and outcome != "blocked":
                print(outcome, name)
    total = outcomes.total()
    rows = [[what, str(count), f"{count / total:.1%}"] for what, count in outcomes.items()]
    print_table([f"{total} restricted packages", "Count", "Share"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("install").add_argument("folder", type=Path)
    score = commands.add_parser("score")
    score.add_argument("licit", type=Path)
    score.add_argument("folder", type=Path)
    score.add_argument("--part", choices=PARTS, default="report")
    score.add_argument("--list", action="store_true", help="print each violation and each miss")
    arguments = parser.parse_args()
    root: Path = arguments.folder.resolve()
    if arguments.command == "install":
        with ThreadPoolExecutor(3) as pool:
            sys.exit(not all(list(pool.map(lambda project: install(project, root), projects()))))
    score_applications(arguments.licit.resolve(), root, arguments.part, arguments.list)
    print()
    score_restricted(arguments.licit.resolve(), root, arguments.part, arguments.list)


if __name__ == "__main__":
    main()
