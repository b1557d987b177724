"""Checks licit against the image, the binaries, the packages and the libraries that .ci/real-images made."""

import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

BINARY, ROOT = sys.argv[1], Path(sys.argv[2])
MOST_ERRORS, MOST_VIOLATIONS, LEAST_NAMED = 5, 40, 0.9

Json = dict[str, Any]
failures: list[str] = []


def check(holds: bool, claim: str, detail: object = "") -> None:
    print("ok  " if holds else "FAIL", claim, "" if holds else detail)
    if not holds:
        failures.append(claim)


def audit(path: Path) -> tuple[int, Json]:
    run = subprocess.run([BINARY, "audit", "--format", "json", path.name], cwd=path.parent, capture_output=True)
    return run.returncode, json.loads(run.stdout)


def releases(report: Json, ecosystem: str) -> set[str]:
    return {f"{row['name']}@{row['version']}" for row in report["packages"] if row["ecosystem"] == ecosystem}


def compare(claim: str, actual: set[str], expected: set[str]) -> None:
    check(bool(expected) and actual == expected, f"{claim} ({len(expected)})", sorted(actual ^ expected))


def check_image(name: str) -> None:
    _, report = audit(ROOT / "image" / name)
    compare(
        f"{name}: has dpkg's packages", releases(report, "deb"), set((ROOT / "image/image.listed").read_text().split())
    )
    licenses = [row["license"] or "unknown" for row in report["packages"] if row["ecosystem"] == "deb"]
    named = sum("unknown" not in license for license in licenses)
    check(named >= LEAST_NAMED * len(licenses), f"{name}: {named} of them have a named licence")
    names = {row["name"] for row in report["packages"]}
    check(
        {"express", "jinja2", "github.com/spf13/cobra"} <= names and "tally" not in names,
        f"{name}: has the application's packages",
    )
    check(all(row.get("layer") for row in report["packages"]), f"{name}: each package names its layer")
    deleted = [found["severity"] for found in report["violations"] if "tally" in found["message"]]
    check(deleted == ["warning"], f"{name}: the deleted package is one warning", deleted)
    errors = [found["message"] for found in report["violations"] if found["severity"] == "error"]
    is_quiet = len(errors) <= MOST_ERRORS and len(report["violations"]) <= MOST_VIOLATIONS
    check(is_quiet, f"{name}: {len(errors)} errors, {len(report['violations'])} violations", errors)


def check_changed_images(scratch: Path) -> None:
    image, program = shutil.copytree(ROOT / "image/oci", scratch / "oci"), scratch / "server.py"
    program.write_text("# SPDX-License-Identifier: SSPL-1.0\n")
    with tarfile.open(scratch / "layer.tar", "w") as layer:
        layer.add(program, "usr/bin/server")
    subprocess.run(["umoci", "raw", "add-layer", "--image", f"{image}:shop", scratch / "layer.tar"], check=True)
    code, report = audit(image)
    stopped = [found["path"] for found in report["violations"] if found["severity"] == "error"]
    check(code == 1 and "oci!/usr/bin/server" in stopped, "an SSPL program in the image is stopped", stopped)
    largest = max((image / "blobs/sha256").iterdir(), key=lambda blob: blob.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:-1000])
    code, report = audit(image)
    check(code == 2 and largest.name in json.dumps(report["failures"]), "a corrupt layer exits 2 and is named")


def check_binaries() -> None:
    for system in ("linux", "windows", "darwin"):
        listed = (ROOT / f"binaries/go-{system}.listed").read_text()
        modules = {"@".join(found) for found in re.findall(r"\tdep\t(\S+)\t(v\S+)", listed)} | {
            f"stdlib@{listed.split()[1]}"
        }
        _, report = audit(ROOT / f"binaries/go-{system}")
        compare(
            f"go-{system}: has Go's modules", {it for it in releases(report, "golang") if "shop/" not in it}, modules
        )
        check(not report["violations"], f"go-{system}: each has its licence", report["violations"])
    crates = json.loads((ROOT / "binaries/rust.listed").read_text())["packages"]
    _, report = audit(ROOT / "binaries/rust")
    compare(
        "rust: has cargo-auditable's crates",
        releases(report, "cargo"),
        {f"{it['name']}@{it['version']}" for it in crates},
    )
    check(not report["violations"], "rust: each has its licence", report["violations"])


def check_jar() -> None:
    listed = re.findall(
        r"^ +([^:\s]+:[^:\s]+):\S+:([^:\s]+):(?:compile|runtime|provided)\b",
        (ROOT / "jar/web.listed").read_text(),
        re.M,
    )
    # Spring Boot leaves out the jars that hold no code, and its tools for development.
    expected = {f"{name}@{version}" for name, version in listed if not re.search("-starter|-devtools", name)}
    _, report = audit(ROOT / "jar/web-1.0.jar")
    rows = [row for row in report["packages"] if row["ecosystem"] == "maven" and "jarmode" not in row["name"]]
    actual = {f"{row['name']}@{row['version']}" for row in rows}
    check(expected <= actual, f"the Spring Boot jar has Maven's {len(expected)} packages", sorted(expected - actual))
    further = [
        row["path"]
        for row in rows
        if f"{row['name']}@{row['version']}" not in expected and "/META-INF/maven/" not in row["path"]
    ]
    check(not further, f"the {len(actual - expected)} others are shaded into those", further)
    unlicensed = [row["name"] for row in rows if not row["license"] and not row["name"].startswith("com.example:")]
    check(not unlicensed, "each but the project's own module has a licence", unlicensed)


def check_packages() -> None:
    for path in sorted((ROOT / "packages").iterdir()):
        code, report = audit(path)
        rows = [(row["name"], row["scope"], bool(row["license"])) for row in report["packages"]]
        name = "dash" if path.suffix == ".deb" else "tally"
        check(
            (code, rows) == (0, [(name, "system", True)]),
            f"{path.name}: is one system package",
            (rows, report["violations"]),
        )


def check_vendored() -> None:
    expected = set((ROOT / "vendored/versions.listed").read_text().split())
    for folder in ("third_party", "src"):
        _, report = audit(ROOT / "vendored" / f"in-{folder}")
        direct = {f"{row['name']}@{row['version']}" for row in report["packages"] if row["direct"]}
        compare(f"the libraries in {folder} have the versions that they compile to", direct, expected)


for form in ("docker.tar", "oci.tar", "oci", "zstd"):
    check_image(form)
with tempfile.TemporaryDirectory() as folder:
    check_changed_images(Path(folder))
check_binaries()
check_jar()
check_packages()
check_vendored()
sys.exit(f"{len(failures)} checks failed" if failures else 0)
