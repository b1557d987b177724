#!/usr/bin/env python3
"""Runs licit, syft and trivy on the same inputs, and compares their time, memory and CycloneDX components."""

import argparse
import json
import os
import re
import tempfile
from pathlib import Path
from typing import Any

from measure import Command, compare, print_table

Json = dict[str, Any]


def commands(arguments: argparse.Namespace, source: Path, out: Path) -> list[Command]:
    is_image = source.is_file()
    trivy = ["image", "--input", str(source)] if is_image else ["fs", str(source)]
    quiet = "--quiet --skip-version-check --disable-telemetry --offline-scan --cache-backend memory"
    syft = f"{'docker-archive' if is_image else 'dir'}:{source}"
    words = {
        "licit": ["audit", "--format", "cyclonedx", str(source)],
        "syft": ["--quiet", "--output", "cyclonedx-json", syft],
        "trivy": [*trivy, "--scanners", "license", "--format", "cyclonedx", *quiet.split()],
    }
    return [Command(tool, [str(vars(arguments)[tool].absolute()), *words[tool]], output=out / tool) for tool in words]


def is_spdx(entry: Json) -> bool:
    """CycloneDX has SPDX's identifiers under `id` and `expression`, and any other wording under `name`."""
    expression = entry.get("expression", "")
    return "id" in entry.get("license", {}) or bool(expression) and not re.fullmatch(r"LicenseRef-\S+", expression)


def counts(sbom: Path) -> list[str]:
    packages = [it for it in json.loads(sbom.read_text()).get("components", []) if "purl" in it]
    licensed = [it for it in packages if it.get("licenses") and all(map(is_spdx, it["licenses"]))]
    return [str(len({it["purl"] for it in group})) for group in (packages, licensed)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for tool in ("licit", "syft", "trivy"):
        parser.add_argument(tool, type=Path)
    parser.add_argument("sources", type=Path, nargs="+", help="folders, and images from `docker save`")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    os.environ["SYFT_CHECK_FOR_APP_UPDATE"] = "false"
    rows = []
    for source in arguments.sources:
        with tempfile.TemporaryDirectory() as out:
            each = commands(arguments, source.resolve(), Path(out))
            for command, sample in zip(each, compare(each, arguments.runs)):
                cost = [f"{sample.seconds:.2f}", f"{sample.peak_mib:.0f}"]
                rows.append([source.name, command.label, *cost, *counts(command.output)])
    print_table(["Input", "Tool", "Seconds", "Peak MiB", "Packages", "With an SPDX licence"], rows)


if __name__ == "__main__":
    main()
