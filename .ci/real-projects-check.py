"""Checks licit against the projects that .ci/real-projects made: lists, scopes, hashes and tampering.

Each project, clean or tampered with, must give the same report as a folder, as a tar and as a git revision.
"""

import base64
import contextlib
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

BINARY, ROOT = sys.argv[1], Path(sys.argv[2])
# Licence violations that a clean project may raise for each hundred packages, on top of two.
NOISE_PER_HUNDRED = 3

Json = dict[str, Any]
Scopes = dict[str, str]
failures: list[str] = []
# Holds the tars and repositories, so that the projects stay as their clients made them.
scratch = tempfile.TemporaryDirectory()


def check(holds: bool, claim: str, detail: object = "") -> None:
    print("ok  " if holds else "FAIL", claim, "" if holds else detail)
    if not holds:
        failures.append(claim)


def run_audit(folder: Path, *arguments: str) -> tuple[int, Json]:
    command = [BINARY, "audit", "--format", "json", *arguments]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert run.stdout, f"{command} wrote no report in {folder}: {run.stderr}"
    return run.returncode, json.loads(run.stdout)


def audit_tar(project: str) -> tuple[int, Json]:
    folder = Path(scratch.name)
    subprocess.run(["tar", "--create", "--file", folder / "project.tar", "--directory", ROOT, project], check=True)
    return run_audit(folder, "project.tar")


def audit_revision(project: str) -> tuple[int, Json]:
    """The repository's own work tree stays empty, so only git can supply the files."""
    repository = Path(scratch.name) / project
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

    def git(*arguments: str) -> None:
        settings = ["user.name=Ada Example", "user.email=ada@example.com", "core.compression=0", "maintenance.auto=0"]
        options = [word for setting in settings for word in ("-c", setting)]
        subprocess.run(["git", *options, *arguments], cwd=repository, env=environment, check=True)

    if not repository.exists():
        repository.mkdir(parents=True)
        git("init", "--quiet", "--initial-branch=main")
        # A package's .gitattributes must not change the bytes that are committed.
        (repository / ".git/info/attributes").write_text("* -text -ident\n")
    git(f"--work-tree={(ROOT / project).resolve()}", "add", "--all", "--force")
    git("commit", "--quiet", "--allow-empty", "--message", "Record the project")
    return run_audit(repository, "--revision", "HEAD")


def outcome(code: int, report: Json, prefix: str = "") -> Counter[str]:
    """What every form must agree on, without `prefix` in any path or message."""
    rows = [row for name in ("packages", "lockfiles", "violations") for row in report[name]]
    return Counter([f"exit {code}", *(json.dumps(row).replace(prefix, "") for row in rows)])


def audit(project: str, state: str) -> tuple[int, Json]:
    """Audits the folder, and checks that the other forms agree with it."""
    code, report = run_audit(ROOT / project)
    expected = outcome(code, report)
    for form, actual in [
        ("a tar", outcome(*audit_tar(project), f"project.tar!/{project}/")),
        ("a git revision", outcome(*audit_revision(project))),
    ]:
        difference = {"lacks": list(expected - actual)[:3], "adds": list(actual - expected)[:3]}
        check(actual == expected, f"{project}: {state}, {form} gives what the folder gives", difference)
    return code, report


def saved(project: str, ending: str) -> str:
    return (ROOT / "lists" / f"{Path(project).name}.{ending}").read_text()


def strongest(**by_scope: set[str]) -> Scopes:
    """Gives each package the first scope that holds it."""
    return {package: scope for scope, packages in reversed(by_scope.items()) for package in packages}


def npm_scopes(project: str) -> Scopes:
    lock = json.loads(saved(project, "json"))
    return {node["_id"]: "dev" if node["dev"] else "ships" for node in lock if "node_modules" in node["location"]}


def yarn_scopes(project: str) -> Scopes:
    def releases(ending: str) -> set[str]:
        nodes = json.loads(saved(project, ending))
        return {node["_id"] for node in nodes if "node_modules" in node["location"]}

    return strongest(ships=releases("runtime.json"), dev=releases("json"))


def berry_scopes(project: str) -> Scopes:
    locators = [json.loads(line)["value"] for line in saved(project, "json").splitlines()]
    releases = {
        locator.replace("@npm:", "@") for locator in locators if "@npm:" in locator and "@patch:" not in locator
    }
    shipped = re.findall(r'-(?:npm-|patch-)[^"]*\.zip/node_modules/([^"]+)/"', saved(project, "runtime.txt"))
    versions = set(re.findall(r"(?:npm:|npm%3A)([\d.]+)", saved(project, "runtime.txt")))
    ships = {f"{name}@{version}" for name in shipped for version in versions} & releases
    return strongest(ships=ships, dev=releases)


def pnpm_scopes(project: str) -> Scopes:
    def below(table: Json) -> set[str]:
        found = {f"{node['from']}@{node['version']}" for node in table.values()}
        return found.union(*(below(node.get("dependencies", {})) for node in table.values()))

    def reached(*tables: str) -> set[str]:
        importers = json.loads(saved(project, "json"))
        return set().union(*(below(importer.get(table, {})) for importer in importers for table in tables))

    return strongest(ships=reached("dependencies", "optionalDependencies"), dev=reached("devDependencies"))


def cargo_scopes(project: str) -> Scopes:
    def crates(kinds: str) -> set[str]:
        found = re.findall(r"^(\S+) v(\S+)", saved(project, f"{kinds}.txt"), re.M)
        return {f"{name}@{version}" for name, version in found if name != "engine"}

    return strongest(ships=crates("normal"), build=crates("normal,build"), dev=crates("all"))


def python_name(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def python_scopes(project: str) -> Scopes:
    def releases(ending: str) -> set[str]:
        found = re.findall(r"^([\w.-]+)(?:==| +(?:\(!\) +)?)(\d\S*)", saved(project, ending), re.M)
        return {f"{python_name(name)}@{version}" for name, version in found}

    has_groups = (ROOT / project / "pyproject.toml").exists()
    return strongest(ships=releases("runtime.txt" if has_groups else "txt"), dev=releases("txt"))


def go_scopes(project: str) -> Scopes:
    return {line.replace(" ", "@"): "ships" for line in saved(project, "txt").splitlines()[1:]}


def listed_scopes(project: str) -> Scopes:
    return dict(line.split() for line in saved(project, "scopes").splitlines())


# Each project, how its client's list is read, and whether the client keeps every archive.
PROJECTS: list[tuple[str, Callable[[str], Scopes], bool]] = [
    ("app/web", npm_scopes, True),
    ("app/admin", yarn_scopes, True),
    ("app/cli", berry_scopes, True),
    ("app/site", pnpm_scopes, False),
    ("app/engine", cargo_scopes, True),
    ("app/api", python_scopes, False),
    ("app/worker", python_scopes, True),
    ("app/scripts", python_scopes, True),
    ("app/tool", go_scopes, True),
    ("others/npm-unresolved", npm_scopes, True),
    ("others/npm-v1", npm_scopes, True),
    ("others/berry-global", berry_scopes, True),
    ("others/pnpm-5", pnpm_scopes, False),
    ("others/pnpm-6", pnpm_scopes, False),
    ("others/bun", yarn_scopes, False),
    ("others/pylock", python_scopes, False),
    ("others/pipenv", python_scopes, False),
    ("others/cargo-vendor", cargo_scopes, True),
    ("others/go-vendor", go_scopes, True),
]
PROJECTS += [
    (f"more/{folder.name}", listed_scopes, (ROOT / "lists" / f"{folder.name}.archives").exists())
    for folder in sorted(ROOT.glob("more/*"))
]
# The lockfiles list these for other systems, and no client installs them on Linux.
FOR_OTHER_SYSTEMS = {"colorama", "fsevents"}


def compare(project: str, expected: Scopes, keeps_archives: bool) -> None:
    _, report = audit(project, "clean")
    lockfiles = {lockfile["path"] for lockfile in report["lockfiles"]}
    locked = [row for row in report["packages"] if row["path"] in lockfiles]
    # Where a format has hashes, the rows without one are the project's own members.
    has_hashes = not (ROOT / "lists" / f"{Path(project).name}.unhashed").exists()
    rows = [row for row in locked if row["integrity"]["status"] != "exempt" or not has_hashes]
    rows = [row for row in rows if row["name"] not in FOR_OTHER_SYSTEMS]
    actual: Scopes = {}
    for row in sorted(rows, key=lambda row: row["scope"] != "dev"):
        name = python_name(row["name"]) if row["ecosystem"] == "pypi" else row["name"]
        actual[f"{name}@{row['version']}"] = "ships" if row["scope"] in ("runtime", "optional") else row["scope"]
    expected = {
        package: scope for package, scope in expected.items() if package.rsplit("@", 1)[0] not in FOR_OTHER_SYSTEMS
    }
    difference = sorted(set(actual.items()) ^ set(expected.items()))
    check(
        bool(actual) and not difference,
        f"{project}: {len(actual)} packages and their scopes are the client's",
        difference,
    )

    unlicensed = [row["purl"] for row in rows if not row["license"]]
    check(not unlicensed, f"{project}: every installed package has a licence", unlicensed)
    if keeps_archives:
        unverified = [row["purl"] for row in rows if row["integrity"]["status"] != "verified"]
        check(not unverified, f"{project}: every archive is verified", unverified)
    others = [found["message"] for found in report["violations"] if not found["rule"].startswith("license-")]
    check(not others, f"{project}: no provenance violation", others)
    errors = [found["message"] for found in report["violations"] if found["severity"] == "error"]
    check(not errors, f"{project}: passes the default policy", errors)
    locked_purls = {row["purl"] for row in rows}
    noise = [found["message"] for found in report["violations"] if found["package"] in locked_purls]
    allowed = 2 + len(rows) * NOISE_PER_HUNDRED // 100
    check(
        len(noise) <= allowed,
        f"{project}: {len(noise)} licence violations in locked packages",
        noise,
    )


@contextlib.contextmanager
def edited(path: Path, edit: Callable[[str], str]) -> Iterator[None]:
    original = path.read_bytes()
    changed = edit(original.decode())
    assert changed != original.decode(), f"the edit leaves {path} as it is"
    # pnpm's files are hard links into its store, which must stay as it is.
    path.unlink()
    path.write_text(changed)
    try:
        yield
    finally:
        path.write_bytes(original)


def tamper(project: str, pattern: str, what: str, edit: Callable[[str], str], rule: str, fails: bool = True) -> None:
    path = sorted((ROOT / project).glob(pattern))[0]
    with edited(path, edit):
        code, report = audit(project, f"with {what}")
    place = path.relative_to(ROOT / project).as_posix()
    raised = [
        found
        for found in report["violations"]
        if found["rule"] == rule and found["line"] > 0 and (found["path"] == place or f"{place}:" in found["message"])
    ]
    is_error = code == 1 and any(found["severity"] == "error" for found in raised)
    rules = sorted({found["rule"] for found in report["violations"]})
    check(bool(raised) and (is_error or not fails), f"{project}: {what} is {rule}", rules)


def replace(pattern: str, replacement: str) -> Callable[[str], str]:
    return lambda text: re.sub(pattern, replacement, text, count=1)


def copy_last_to_first(pattern: str) -> Callable[[str], str]:
    return lambda text: re.sub(pattern, re.findall(pattern, text)[-1], text, count=1)


def in_the_middle(comment: str) -> Callable[[str], str]:
    header = [
        "This program is free software: you can redistribute it and/or modify it under the terms of",
        "the GNU Affero General Public License as published by the Free Software Foundation, either",
        "version 3 of the License, or (at your option) any later version.",
    ]

    def edit(text: str) -> str:
        lines = text.splitlines()
        middle = len(lines) // 2
        return "\n".join([*lines[:middle], *(f"{comment} {line}" for line in header), *lines[middle:], ""])

    return edit


def tamper_with_everything() -> None:
    sri, sha256 = r"sha512-[\w+/]+==", r"(?<=checksum = \")\w{64}"
    other = hashlib.sha512(b"another archive")
    other_sri = "sha512-" + base64.b64encode(other.digest()).decode()
    other_hex = other.hexdigest()[:64]
    for project, lock in [
        ("app/web", "package-lock.json"),
        ("others/npm-unresolved", "package-lock.json"),
        ("app/admin", "yarn.lock"),
        ("app/site", "pnpm-lock.yaml"),
    ]:
        tamper(project, lock, "a random hash", replace(sri, other_sri), "integrity-mismatch")
        tamper(project, lock, "another package's hash", copy_last_to_first(sri), "integrity-conflict")
    tamper(
        "app/cli",
        "yarn.lock",
        "a random hash",
        replace(r"\w{128}", other.hexdigest()),
        "integrity-mismatch",
    )
    tamper(
        "app/engine",
        "Cargo.lock",
        "a random hash",
        replace(sha256, other_hex),
        "integrity-mismatch",
    )
    tamper(
        "app/engine",
        "Cargo.lock",
        "another package's hash",
        copy_last_to_first(sha256),
        "integrity-conflict",
    )
    tamper(
        "app/tool",
        "go.sum",
        "a random hash",
        replace(r"h1:\S+", "h1:" + other_sri[7:49] + "A="),
        "integrity-mismatch",
    )
    tamper(
        "app/worker",
        "poetry.lock",
        "a random hash",
        replace(r'(?<=\.whl", hash = "sha256:)\w+', other_hex),
        "integrity-mismatch",
    )
    tamper(
        "app/scripts",
        "requirements.txt",
        "a random hash",
        replace(r"( \\\s+--hash=\S+)+", f" --hash=sha256:{other_hex}"),
        "integrity-mismatch",
    )

    tamper(
        "app/web",
        "package-lock.json",
        "a removed hash",
        replace(r'"integrity": "\S+",', ""),
        "integrity-missing",
    )
    tamper(
        "app/engine",
        "Cargo.lock",
        "a removed hash",
        replace(r"checksum = .*", ""),
        "integrity-missing",
    )
    sha1 = "sha1-" + base64.b64encode(hashlib.sha1(b"another archive").digest()).decode()
    tamper(
        "app/web",
        "package-lock.json",
        "a downgrade to sha1",
        replace(sri, sha1),
        "integrity-weak",
        fails=False,
    )
    for project, lock in [("app/web", "package-lock.json"), ("app/admin", "yarn.lock")]:
        tamper(
            project,
            lock,
            "another package's tarball",
            copy_last_to_first(r"https?://\S+\.tgz"),
            "source-mismatch",
        )
        tamper(project, lock, "plain http", replace(r"https(?=://\S+\.tgz)", "http"), "source-insecure")
        foreign = replace(r"(?<=://)[^/]+(?=\S+\.tgz)", "mirror.example.com")
        tamper(project, lock, "a foreign host", foreign, "source-untrusted", fails=False)

    tamper(
        "others/cargo-vendor",
        "vendor/itoa/src/lib.rs",
        "an edited file",
        lambda text: text + "\n",
        "vendor-modified",
    )
    tamper(
        "others/go-vendor",
        "vendor/**/greet.go",
        "an edited file",
        lambda text: text + "\n",
        "vendor-modified",
    )
    tamper("app/tool", "main.go", "an AGPL header", in_the_middle("//"), "license-denied")
    tamper(
        "app/web",
        "node_modules/express/lib/response.js",
        "an AGPL header",
        in_the_middle("//"),
        "license-denied",
    )
    tamper(
        "app/api",
        ".venv/lib/*/site-packages/flask/app.py",
        "an AGPL header",
        in_the_middle("#"),
        "license-denied",
    )
    gpl = Path("/usr/share/common-licenses/GPL-3").read_text()
    rider = "\nThe Software shall not be used by any company with more than ten employees.\n"
    tamper(
        "app/web",
        "node_modules/express/LICENSE",
        "the GPL as its licence",
        lambda _: gpl,
        "license-denied",
    )
    tamper(
        "app/site",
        "node_modules/.pnpm/axios@*/node_modules/axios/LICENSE",
        "the GPL as its licence",
        lambda _: gpl,
        "license-denied",
    )
    tamper(
        "app/web",
        "node_modules/express/LICENSE",
        "a rider",
        lambda text: text + rider,
        "license-modified",
    )


for project, read_list, keeps_archives in PROJECTS:
    compare(project, read_list(project), keeps_archives)
tamper_with_everything()
scratch.cleanup()
sys.exit(f"{len(failures)} checks failed" if failures else 0)
