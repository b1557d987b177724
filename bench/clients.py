#!/usr/bin/env python3
"""Times licit beside Maven and npm, on the projects that .ci/real-projects made in FOLDER.

Usage: bench/clients.py BINARY FOLDER
"""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from measure import Command, audit, compare, print_table

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / ".ci"))
from registry import Registry  # noqa: E402

RUNS = 7
LICIT, ROOT = (Path(argument).resolve() for argument in sys.argv[1:3])


def rows(label: str, commands: Sequence[Command]) -> list[list[str]]:
    samples = compare(commands, RUNS)
    return [
        [label, command.label, f"{sample.seconds:.2f}", f"{sample.seconds / samples[-1].seconds:.2f}"]
        for command, sample in zip(commands, samples)
    ]


def maven(project: str) -> list[list[str]]:
    folder = ROOT / "maven" / project
    os.environ["MAVEN_OPTS"] = f"-Dmaven.repo.local={ROOT}/caches/maven"
    # Without a phase before it, the goal does not find the other modules of the build.
    phase = ["compile"] if "<modules>" in (folder / "pom.xml").read_text() else []
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:list"
    listing = ["mvn", "--offline", "--batch-mode", "--file", str(folder), *phase, goal]
    return rows(project, [audit("`licit audit`", LICIT, folder), Command("`mvn -o dependency:list`", listing, (0,))])


def npm(scratch: Path) -> list[list[str]]:
    project = scratch / "web"
    shutil.copytree(ROOT / "app/web", project, ignore=shutil.ignore_patterns("node_modules"))
    entries = json.loads((project / "package-lock.json").read_text())["packages"]
    releases = {
        f"{entry.get('name', place.rsplit('node_modules/')[-1])}@{entry['version']}"
        for place, entry in entries.items()
        if "integrity" in entry
    }
    registry = Registry(scratch / "registry")
    registry.add_npm(releases, ROOT / "caches/served-npm")
    os.environ.update(registry.home(scratch / "home"), LICIT_CACHE=str(scratch / "cache"))
    os.environ.update(npm_config_cache=str(scratch / "cache"), npm_config_update_notifier="false")

    def cold(label: str, command: str) -> Command:
        """What the last run left is moved away, as deleting it would be timed."""
        away = f'for left in "$LICIT_CACHE" node_modules; do [ ! -e "$left" ] || mv "$left" "$(mktemp -d -p {scratch})"; done'
        return Command(label, ["sh", "-c", f"cd {project} && {away} && exec {command}"], (0,))

    commands = [
        cold("`licit fetch`", f"{LICIT} fetch"),
        cold("`npm ci --ignore-scripts`", "npm ci --ignore-scripts --no-audit --no-fund"),
    ]
    return rows(f"{len(releases)} npm packages", commands)


with tempfile.TemporaryDirectory() as folder:
    table = [row for project in ("spring", "quarkus", "pipeline") for row in maven(project)] + npm(Path(folder))
print_table(["Project", "Command", "Seconds", "Share of the client's"], table)
