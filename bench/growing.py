"""Inputs of any size, for scaling.py. A writer returns licit's arguments, or nothing for a plain audit."""

import base64
import hashlib
import io
import json
import random
import tarfile
from collections.abc import Callable, Iterable
from pathlib import Path

from measure import MIB

TAG = "// SPDX-License-Identifier: MIT\n"
DENIED = "// SPDX-License-Identifier: GPL-3.0-only\n"
EVIDENCE = "sha256:" + "0" * 64

Words = list[str] | None


def put(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1))


def policy(folder: Path, **keys: Iterable[object]) -> None:
    put(folder / "policy.yaml", {"licit": 1, "extends": "default", **{key: list(it) for key, it in keys.items()}})


def integrity(number: int) -> str:
    return "sha512-" + base64.b64encode(hashlib.sha512(str(number).encode()).digest()).decode()


def address(number: int) -> str:
    return f"https://registry.example.com/lib{number}/-/lib{number}-1.0.0.tgz"


def files(folder: Path, count: int) -> None:
    for number in range(count):
        path = folder / f"part{number // 100}" / f"file{number}.c"
        path.parent.mkdir(exist_ok=True)
        path.write_text(TAG + f"int answer{number}(void) {{ return 42; }}\n" * 100)


def npm_lockfile(folder: Path, count: int) -> None:
    with (folder / "package-lock.json").open("w") as out:
        out.write('{"lockfileVersion": 3, "packages": {\n  "": {"dependencies": {"lib1": "1"}}')
        for number in range(1, count + 1):
            children = [f'"lib{at}": "1"' for at in (2 * number, 2 * number + 1) if at <= count]
            out.write(f',\n  "node_modules/lib{number}": {{\n    "version": "1.0.0",\n')
            out.write(f'    "resolved": "{address(number)}",\n')
            out.write(f'    "integrity": "{integrity(number)}",\n    "license": "MIT",\n')
            out.write(f'    "dependencies": {{{", ".join(children)}}}\n  }}')
        out.write("\n}}\n")


def yarn_fragments(folder: Path, count: int) -> None:
    with (folder / "notes.txt").open("w") as out:
        for number in range(count):
            out.write(f'lib{number}@^1:\n  version "1.0.0"\n  resolved "{address(number)}"\n')
            out.write(f"  integrity {integrity(number)}\n\n")


def long_line(folder: Path, mib: int) -> None:
    piece = "var a=b(c,d)+e;f(a,g);h=i[j]||k;" * (MIB // 32)
    with (folder / "bundle.js").open("w") as out:
        out.writelines([piece] * mib + [TAG])


def denied_files(folder: Path, count: int) -> list[str]:
    paths = [f"unit{number // 50}/code{number}.c" for number in range(count)]
    for path in paths:
        put(folder / path, DENIED)
    return paths


def package_entries(folder: Path, count: int) -> None:
    npm_lockfile(folder, count)
    named = [{"package": f"pkg:npm/lib{number}", "reason": "Agreed."} for number in range(1, count + 1)]
    policy(
        folder,
        bans=named,
        waivers=({**it, "rule": "package-banned"} for it in named),
        clarifications=({**it, "license": "ISC", "evidence": EVIDENCE} for it in named[::10]),
    )


def path_entries(folder: Path, count: int) -> None:
    paths = denied_files(folder, count)
    named = [{"path": path, "reason": "Agreed."} for path in paths]
    policy(
        folder,
        waivers=({**it, "rule": rule} for it in named[::2] for rule in ("license-denied", "license-modified")),
        clarifications=({**it, "license": "ISC", "evidence": EVIDENCE} for it in named[::10]),
        dismissals=({**it, "evidence": EVIDENCE} for it in named[::10]),
        paths=({"glob": path, "scope": "dev"} for path in paths[::10]),
        exclude=(f"**/made{number}/**" for number in range(count // 10)),
    )


def long_chain(folder: Path, count: int) -> None:
    entries: dict[str, object] = {"": {"dependencies": {"link0": "1"}}}
    for number in range(count):
        needs = {f"link{at}": "1" for at in (number + 1, count - 1) if number < at < count}
        entry = {"version": "1.0.0", "integrity": integrity(number), "license": "AGPL-3.0-only", "dependencies": needs}
        entries[f"node_modules/link{number}"] = entry
    put(folder / "package-lock.json", {"lockfileVersion": 3, "packages": entries})


def why(folder: Path, count: int) -> Words:
    long_chain(folder, count)
    return ["why", f"link{count - 1}"]


def notices(folder: Path, count: int) -> Words:
    npm_lockfile(folder, count)
    return ["audit", "--format", "notices"]


def pom(name: str, rest: str) -> str:
    return f"<project><groupId>org.example</groupId><artifactId>{name}</artifactId><version>1</version>{rest}</project>"


def maven_modules(folder: Path, count: int) -> None:
    modules = "".join(f"<module>part{number}</module>" for number in range(count))
    put(folder / "pom.xml", pom("whole", f"<packaging>pom</packaging><modules>{modules}</modules>"))
    for number in range(count):
        parent = pom("whole", "").replace("project>", "parent>")
        needs = pom("part0" if number else "absent", "").replace("project>", "dependency>")
        put(folder / f"part{number}/pom.xml", pom(f"part{number}", f"{parent}<dependencies>{needs}</dependencies>"))


def gradle_modules(folder: Path, count: int) -> None:
    put(folder / "settings.gradle", "".join(f"include 'part{number}'\n" for number in range(count)))
    components = []
    for number in range(count):
        put(folder / f"part{number}/gradle.lockfile", f"org.example:lib{number}:1=runtimeClasspath\n")
        digest = hashlib.sha256(str(number).encode()).hexdigest()
        artifact = f'<artifact name="lib{number}-1.jar"><sha256 value="{digest}"/></artifact>'
        components.append(f'<component group="org.example" name="lib{number}" version="1">{artifact}</component>')
    listed = "<components>" + "\n".join(components) + "</components>"
    put(folder / "gradle/verification-metadata.xml", f"<verification-metadata>{listed}</verification-metadata>")


def environments(folder: Path, count: int) -> None:
    for number in range(count):
        put(folder / f"apps/app{number}/requirements.txt", "dice==2.0\n")
        metadata = "Name: dice\nVersion: 2.0\nLicense-Expression: MIT\n"
        put(folder / f"venvs/{number}/site-packages/dice-2.0.dist-info/METADATA", metadata)


def unlocked(folder: Path, count: int) -> None:
    for number in range(count):
        put(folder / f"demo{number}/package.json", {"dependencies": {"dice": "2"}})


def licences_of_one_package(folder: Path, count: int) -> None:
    put(folder / "node_modules/dice/package.json", {"name": "dice", "version": "2.0.0", "license": "MIT"})
    for number in range(count):
        put(folder / f"node_modules/dice/{number // 50}/{number}.js", TAG.replace("MIT", f"LicenseRef-own{number}"))


def other_lockfiles(folder: Path, count: int) -> None:
    digests = [hashlib.sha256(str(number).encode()).hexdigest() for number in range(count)]
    dart = {
        f"lib{number}": {"source": "hosted", "version": "1.0.0", "description": {"sha256": digest}}
        for number, digest in enumerate(digests)
    }
    put(folder / "pubspec.lock", {"packages": dart})
    hexes = (
        f'"lib{at}": {{:hex, :lib{at}, "1.0.0", "{it}", [:mix], [], "hexpm", "{it}"}},' for at, it in enumerate(digests)
    )
    put(folder / "mix.lock", "%{\n" + "\n".join(hexes) + "\n}\n")
    put(
        folder / "conan.lock",
        {"version": "0.5", "requires": [f"lib{at}/1.0#{it[:32]}" for at, it in enumerate(digests)]},
    )
    put(folder / "Podfile.lock", "PODS:\n" + "".join(f"  - Lib{number} (1.0)\n" for number in range(count)))
    pins = [
        {"identity": f"lib{at}", "location": f"https://example.com/lib{at}", "state": {"revision": it[:40]}}
        for at, it in enumerate(digests)
    ]
    put(folder / "Package.resolved", {"version": 2, "pins": pins})


def tar(members: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def image(folder: Path, count: int) -> Words:
    status = "".join(f"Package: lib{at}\nVersion: 1\nDepends: lib{at // 2}\n\n" for at in range(count))
    system, deletions = {"var/lib/dpkg/status": status.encode()}, {}
    for at in range(count):
        system[f"var/lib/dpkg/info/lib{at}.list"] = f"/usr/share/doc/lib{at}/copyright\n".encode()
        system[f"usr/share/doc/lib{at}/copyright"] = system[f"srv/{at}.c"] = DENIED.encode()
        deletions[f"srv/.wh.{at}.c"] = b""
    layers = {f"{hashlib.sha256(it).hexdigest()}/layer.tar": it for it in (tar(system), tar(deletions))}
    config = f"{hashlib.sha256(b'{}').hexdigest()}.json"
    index = json.dumps([{"Config": config, "Layers": list(layers)}]).encode()
    (folder / "image.tar").write_bytes(tar({"manifest.json": index, config: b"{}", **layers}))
    return ["audit", "--format", "json", "image.tar"]


def components(folder: Path, count: int) -> None:
    for number in range(count):
        put(folder / f"third_party/lib{number}/code.c", DENIED)
        put(folder / f"third_party/whole/{number // 50}/code{number}.c", DENIED)


def functions(folder: Path, count: int) -> None:
    operands = ["a", "b", "c[a]", "d(b)", "e.f", "!g", "h->i", "(j + 1)"]
    for number in range(count):
        pick = random.Random(number).choice
        terms = (" ".join(f"{pick(operands)} {pick('+-*/^%&|<>')}" for _ in range(5)) for _ in range(20))
        steps = (f"if ({term} a) return {pick(operands)};" for term in terms)
        put(folder / f"{number // 50}/{number}.c", TAG + "int step(int a) {\n" + "\n".join(steps) + "\n}\n")


def indexed(folder: Path, count: int) -> Words:
    functions(folder / "source", count)
    return ["index", "code.index", "source"]


def copies(folder: Path, count: int) -> Words:
    functions(folder / "node_modules/dice", count)
    put(folder / "node_modules/dice/package.json", {"name": "dice", "version": "2.0.0", "license": "MIT"})
    functions(folder / "src", count)
    return ["audit", "--format", "json", "--copies"]


INPUTS: list[tuple[str, Callable[[Path, int], Words], int]] = [
    ("Files", files, 5000),
    ("Lockfile entries", npm_lockfile, 5000),
    ("Lock entries in a text", yarn_fragments, 5000),
    ("MiB on one line", long_line, 20),
    ("Packages, each with policy entries", package_entries, 2000),
    ("Files, each with policy entries", path_entries, 2000),
    ("Links of one chain", long_chain, 2000),
    ("Chains in `why`", why, 2000),
    ("Packages in the notices", notices, 5000),
    ("Maven modules", maven_modules, 200),
    ("Gradle modules", gradle_modules, 500),
    ("Virtual environments", environments, 500),
    ("Manifests without a lockfile", unlocked, 1000),
    ("Licences of one package", licences_of_one_package, 1000),
    ("Dart, Hex, Conan, CocoaPods and Swift entries", other_lockfiles, 1000),
    ("System packages and deleted files of an image", image, 1000),
    ("Vendored components", components, 1000),
    ("Files in an index", indexed, 500),
    ("Copies", copies, 500),
]
