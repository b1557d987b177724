"""The projects that only the review page's checks need."""

import base64
import hashlib
import io
import json
import tarfile
import zipfile
from collections.abc import Mapping

MANY = 70_000


def tag(license: str) -> str:
    return f"// SPDX-License-{'Identifier'}: {license}\n"


def npm_project(folder: str, needs: Mapping[str, list[str]]) -> dict[str, str]:
    """An installed project of MIT packages. `needs` has each one's dependencies, and the project's under ""."""
    files, entries = {}, {}
    for name, needed in needs.items():
        entry = {"version": "1.0.0", "dependencies": dict.fromkeys(needed, "1")}
        path = f"node_modules/{name}" if name else ""
        manifest = {**entry, "name": name or folder, "license": "MIT"}
        files["/".join(filter(None, [folder, path, "package.json"]))] = json.dumps(manifest)
        if name:
            entry["resolved"] = f"https://registry.example.com/{name}/-/{name}-1.0.0.tgz"
            entry["integrity"] = "sha512-" + base64.b64encode(hashlib.sha512(name.encode()).digest()).decode()
        entries[path] = entry
    return {**files, f"{folder}/package-lock.json": json.dumps({"lockfileVersion": 3, "packages": entries}, indent=1)}


def workshop() -> dict[str, str]:
    """Two lockfiles with a package in common, a package with 256 chains, exceptions and a policy file."""
    rungs = [[f"left-{at}", f"right-{at}"] for at in range(8)] + [["floor"]]
    ladder = {name: below for rung, below in zip(rungs, rungs[1:]) for name in rung}
    return {
        **npm_project("web", {"": ["saw", "vice"], "saw": ["nail", "vice"], "vice": ["nail"], "nail": ["saw"]}),
        **npm_project("api", {"": ["nail", *rungs[0]], "nail": [], **ladder, "floor": []}),
        "policy.yaml": "licit: 1\nextends: default\npaths:\n  - {glob: 'tools/**', scope: dev}\n",
        "src/linked.c": tag("GPL-2.0-only WITH Classpath-exception-2.0"),
        "src/net/both.c": tag("MIT AND MPL-2.0"),
        "src/net/plain.c": tag("MIT"),
        "src/rare.c": tag("Motosoto"),
        "src/[id] #1.c": tag("LicenseRef-ours"),
        "tools/check.c": tag("GPL-3.0-only"),
    }


def copyleft() -> dict[str, str]:
    """A project whose own licence the default policy denies."""
    return {
        "package.json": json.dumps({"name": "free", "license": "GPL-3.0-only"}),
        "own.c": tag("GPL-3.0-only"),
        "other.c": tag("MPL-2.0"),
    }


def tar(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def layer(package: str) -> bytes:
    manifest = {"name": package, "version": "1.0.0", "license": "MIT"}
    return tar({f"srv/node_modules/{package}/package.json": json.dumps(manifest).encode()})


def layer_name(package: str) -> str:
    return "sha256:" + hashlib.sha256(layer(package)).hexdigest()


def image() -> dict[str, bytes]:
    """As `docker save` writes it, with one package in each layer."""
    packages = ["base", "top"]
    layers = {f"{layer_name(package)[7:]}/layer.tar": layer(package) for package in packages}
    config = {"architecture": "amd64", "os": "linux", "rootfs": {"diff_ids": list(map(layer_name, packages))}}
    config_name = hashlib.sha256(json.dumps(config).encode()).hexdigest() + ".json"
    manifest = [{"Config": config_name, "RepoTags": ["shop:1"], "Layers": list(layers)}]
    described = {"manifest.json": json.dumps(manifest).encode(), config_name: json.dumps(config).encode()}
    return {"image.tar": tar({**described, **layers})}


def many_findings() -> dict[str, bytes]:
    """In one archive, which is much quicker to write than so many files."""
    licenses = ["MIT", "Apache-2.0", "BSD-3-Clause", "GPL-2.0-only", "MPL-2.0", "GPL-2.0-only", "ISC"]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for at in range(MANY):
            archive.writestr(f"part-{at // 10}/{at}.c", tag(licenses[at % 7]))
    return {"many.zip": packed.getvalue()}
