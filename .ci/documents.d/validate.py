"""Validates the SBOMs and the SARIF log of each project, and swaps SBOMs with syft.

Usage: validate.py BINARY OUTPUT_FOLDER SARIF_SCHEMA [PROJECT]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import jsonschema
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
from spdx_python_model import v3_0_1 as spdx3

import projects

SUFFIXES = {"json": "json", "sarif": "sarif", "spdx": "spdx.json", "spdx3": "spdx3.json", "cyclonedx": "cdx.json"}


def load(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def expect_same(what: str, found: set[Any], expected: set[Any]) -> None:
    if found != expected:
        sys.exit(f"{what}: lacks {list(expected - found)[:10]}, adds {list(found - expected)[:10]}")


def validate_spdx3(path: Path) -> None:
    """SPDX's own bindings are made from its model: they check classes, properties, values and links."""
    objects = spdx3.SHACLObjectSet()
    with path.open("rb") as file:
        spdx3.JSONLDDeserializer().read(file, objects)
    expect_same(f"{path.name}: dangling links", objects.link() - spdx3.model.NAMED_INDIVIDUALS, set())
    # Required properties are checked on the way out.
    spdx3.JSONLDSerializer().serialize_data(objects)


def validate_cyclonedx(path: Path) -> None:
    if error := JsonStrictValidator(SchemaVersion.V1_6).validate_str(path.read_text(encoding="utf-8")):
        sys.exit(f"{path.name}: {error}")
    bom = load(path)
    references = [each["bom-ref"] for each in [bom["metadata"]["component"], *bom["components"]]]
    assert len(references) == len(set(references)), f"{path.name}: a bom-ref is repeated"
    linked = {each for edge in bom["dependencies"] for each in [edge["ref"], *edge["dependsOn"]]}
    expect_same(f"{path.name}: dangling links", linked - set(references), set())


def purls(packages: list[dict[str, Any]]) -> set[str]:
    return {unquote(each["purl"]).split("?")[0] for each in packages if each.get("purl")}


def decisions(report: dict[str, Any]) -> set[tuple[str, ...]]:
    """A purl's rows are merged on export, so only a package in one lockfile keeps its own ruling."""
    listed = [each["purl"] for each in report["packages"]]
    single = [each for each in report["packages"] if each["purl"] and listed.count(each["purl"]) == 1]
    return {(each["purl"], each["scope"], each["license"], each["decision"]) for each in single}


def syft(*arguments: str) -> str:
    return subprocess.run(["syft", "--quiet", *arguments], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def check(binary: str, name: str, folder: Path, out: Path, sarif_schema: Path) -> None:
    files = {form: out / f"{name}.{suffix}" for form, suffix in SUFFIXES.items()}
    projects.audit(binary, folder, *(f"--report={form}={path}" for form, path in files.items()))
    subprocess.run(["pyspdxtools", "-i", files["spdx"]], check=True)
    validate_spdx3(files["spdx3"])
    validate_cyclonedx(files["cyclonedx"])
    jsonschema.Draft7Validator(load(sarif_schema), format_checker=jsonschema.FormatChecker()).validate(load(files["sarif"]))

    report = load(files["json"])
    # The project's own entry in a lockfile is the SBOM's root, and no component.
    root = load(files["cyclonedx"])["metadata"]["component"]["name"]
    report["packages"] = [each for each in report["packages"] if each["name"] != root]
    for ours in files["spdx"], files["cyclonedx"]:
        read_by_syft = json.loads(syft("convert", str(ours), "--output", "syft-json"))["artifacts"]
        # syft drops the capitals of a Go module's path.
        found, listed = ({purl.lower() for purl in purls(each)} for each in (read_by_syft, report["packages"]))
        expect_same(f"syft's reading of {ours.name}", found, listed)
    for ours in files["spdx"], files["spdx3"], files["cyclonedx"]:
        again = json.loads(projects.audit(binary, folder, "--format=json", str(ours)))
        expect_same(f"our reading of {ours.name}", purls(again["packages"]), purls(report["packages"]))
        expect_same(f"the decisions on {ours.name}", decisions(report) - decisions(again), set())

    theirs = {form: out / f"{name}.syft.{form}.json" for form in ("cyclonedx", "spdx")}
    syft("scan", f"dir:{folder}", *(f"--output={form}-json={path}" for form, path in theirs.items()))
    listed = purls(load(theirs["cyclonedx"]).get("components", []))
    for path in theirs.values():
        read = json.loads(projects.audit(binary, folder, "--format=json", str(path)))
        expect_same(f"our reading of {path.name}", purls(read["packages"]), listed)
    print(f"{name}: valid; {len(purls(report['packages']))} purls read back, and {len(listed)} read from syft")


def main(binary: str, out: str, sarif_schema: str, project: str | None = None) -> None:
    fixtures = {"empty": {"README": "Nothing here.\n"}, "shop": projects.shop(), "odd": projects.odd_characters()}
    for name, files in fixtures.items():
        with tempfile.TemporaryDirectory() as folder:
            check(binary, name, projects.write(Path(folder), files), Path(out), Path(sarif_schema))
    if project:
        check(binary, "project", Path(project), Path(out), Path(sarif_schema))


if __name__ == "__main__":
    main(*sys.argv[1:])
