#!/usr/bin/env python3
"""Fills fuzz/corpus from the test fixtures and the licence texts."""

import argparse
import base64
import bz2
import gzip
import hashlib
import io
import json
import lzma
import re
import subprocess
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
HEADING = re.compile(rb"^(?:--|==) (.+?) (?:--|=> .*)\n", re.MULTILINE)
PLACEHOLDER = re.compile(rb"%([a-z][a-z0-9-]+):([a-z0-9-]+)%")

Files = dict[str, bytes]


def digest(placeholder: re.Match[bytes]) -> bytes:
    """The hash that a fixture's `%kind:word%` stands for."""
    kind = placeholder[1].decode()
    if kind.startswith("sha"):
        return hashlib.new(kind, placeholder[2]).hexdigest().encode()
    raw = hashlib.new("sha256" if kind.endswith("256") else "sha512", placeholder[2]).digest()
    return (b"sha512-" if kind == "sri" else b"") + base64.b64encode(raw)


def project(fixture: Path) -> Files:
    text = PLACEHOLDER.sub(digest, fixture.read_bytes())
    parts = HEADING.split(text)[1:]
    return dict(zip(map(bytes.decode, parts[::2]), parts[1::2])) or {fixture.name: text}


def archives(files: Files) -> Files:
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with (
        zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as zip_file,
        tarfile.open(fileobj=tarred, mode="w") as tar_file,
    ):
        for name, content in files.items():
            zip_file.writestr(name, content)
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar_file.addfile(member, io.BytesIO(content))
    tar = tarred.getvalue()
    return {"a.zip": zipped.getvalue(), "a.tar": tar, "a.tgz": gzip.compress(tar, mtime=0)}


def artefacts(files: Files) -> list[bytes]:
    """The image states no digests, so that a changed layer is still read."""
    layers = [archives(files)["a.tgz"], archives({"usr/.wh.bin": b"", "etc/.wh..wh..opq": b""})["a.tar"]]
    names = [f"{digit * 64}/layer.tar" for digit in "12"]
    index = json.dumps([{"Config": "repositories", "Layers": names}]).encode()
    image = {"manifest.json": index, "repositories": b'{"os": "linux"}', **dict(zip(names, layers))}
    tar = archives(files)["a.tar"]
    return [archives(image)["a.tar"], lzma.compress(tar), bz2.compress(tar)]


def sbom(licit: Path, files: Files, format_name: str) -> Files:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.zip").write_bytes(archives(files)["a.zip"])
        command = [str(licit), "audit", "a.zip", "--fail-on", "never", "--format", format_name]
        return {"sbom.json": subprocess.check_output(command, cwd=folder)}


def add(target: str, seed: bytes) -> None:
    folder = ROOT / "fuzz" / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def joined(files: Files) -> bytes:
    return b"\n".join(f"-- {name} --\n".encode() + content for name, content in files.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("licit", type=Path, help="the binary, which writes the SBOM seeds")
    parser.add_argument("artefacts", type=Path, nargs="*", help="small programs, packages or databases")
    arguments = parser.parse_args()
    licit = arguments.licit.resolve()
    projects = [project(path) for path in sorted(FIXTURES.rglob("*")) if path.is_file()]
    projects += [{path.name: path.read_bytes()} for path in ROOT.glob("LICENSE-*")]
    npm = project(FIXTURES / "packages" / "npm-3.txt")
    projects += [sbom(licit, npm, name) for name in ("spdx", "cyclonedx")]
    baseline = (FIXTURES / "gate" / "baseline-format-1.json").read_bytes()
    for policy in [FIXTURES / "gate" / "policy-format-1.yaml", *ROOT.glob("presets/*")]:
        projects.append({"policy.yaml": policy.read_bytes(), "baseline.json": baseline, **npm})
    projects += [{name: content} for name, content in archives(npm).items()]

    system = project(FIXTURES / "inventory" / "system.txt")
    for seed in [*artefacts(system), *(path.read_bytes() for path in arguments.artefacts)]:
        add("artefact", seed)
    add("parse", b"(mit/GPL-2.0+ WITH Classpath-exception-2.0) AND LicenseRef-a")
    for files in projects:
        add("audit", joined(files))
        for name, content in files.items():
            add("scan", joined({name: content}))
            add("parse", content)
    index = (FIXTURES / "copies" / "format-1.index").read_bytes()
    # The index is one block long, so without its last four bytes it lacks only the checksum.
    for seed in (index, index[:-4], (FIXTURES / "copies" / "ring.c").read_bytes()):
        add("index", seed)
    for encoding in ("utf-16", "utf-16-be", "utf-32", "cp1252"):
        text = "© 2020 Zoë Example. “Licensed under the MIT License.”\r\n".encode(encoding)
        add("scan", joined({"a.txt": text}))
        add("parse", text)


if __name__ == "__main__":
    main()
