"""The fixture projects, and a way to audit them."""

import json
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

SHOP = Path(__file__).parents[2] / "tests/fixtures/reports/shop.txt"
MARKUP_NAME = "<img src=x onerror=document.title='run'>.c"


def write(folder: Path, files: Mapping[str, str | bytes]) -> Path:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def shop() -> dict[str, str]:
    """A nameless hash, a vendor block, custom and altered licences, two versions of one package."""
    _, *parts = re.split(r"^-- (.+) --\n", SHOP.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2]))


def odd_characters() -> dict[str, str]:
    packages = {
        "node_modules/名前 \"<b>\"": {"version": "1.0.0+a b", "resolved": "http://localhost:4873/a b.tgz"},
        "node_modules/a_b": {"version": "1.0.0", "resolved": "file:../a_b.tgz"},
        "node_modules/a-b": {"version": "1.0.0", "resolved": "git+ssh://git@example.com/a/b.git#" + "a" * 40},
    }
    return {
        "package.json": json.dumps({"name": "ünï #1 </script>", "license": "UNLICENSED"}),
        "package-lock.json": json.dumps({"lockfileVersion": 3, "packages": packages}),
        MARKUP_NAME: "// SPDX-License-Identifier: GPL-3.0-only WITH AdditionRef-ours\n",
        "50% [ü], \u202e.c": "// SPDX-License-Identifier: DocumentRef-other:LicenseRef-theirs\n",
    }


def audit(binary: str, folder: Path, *arguments: str) -> str:
    command = [binary, "audit", "--fail-on", "never", *arguments]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
