#!/usr/bin/env python3
"""Compares licit with the labels that Debian's maintainers gave to `License:` paragraphs."""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

PLAIN = "MIT BSD-2-Clause BSD-3-Clause BSD-4-Clause ISC Apache-2.0 Zlib MPL-1.1 MPL-2.0 CC0-1.0 BSL-1.0"
NAMES = {name.lower(): name for name in PLAIN.split()} | {"expat": "MIT", "apache-2": "Apache-2.0"}
FEWEST_WORDS = 8


def identifier(label: str) -> str | None:
    """The SPDX identifier for the label of one common licence."""
    gnu = re.fullmatch(r"([al]?gpl|gfdl)-(\d)(\.\d)?(\+)?", label)
    if gnu:
        return f"{gnu[1].upper()}-{gnu[2]}{gnu[3] or '.0'}-{'or-later' if gnu[4] else 'only'}"
    return NAMES.get(label)


def paragraphs(folder: Path) -> list[tuple[str, str]]:
    """Each distinct text without its label line, and its label."""
    found: dict[str, tuple[str, str]] = {}
    for path in sorted(folder.glob("*/copyright")):
        content = path.read_text(errors="replace")
        if not content.startswith("Format:"):
            continue
        for label, body in re.findall(r"^License: *(.+)\n((?:[ \t].*\n)+)", content, re.M):
            text, name = re.sub(r"(?m)^ \.?$", "", body), identifier(label.strip().lower())
            if name and len(text.split()) >= FEWEST_WORDS:
                found.setdefault(" ".join(text.split()), (text, name))
    return list(found.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("licit", type=Path)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("/usr/share/doc"))
    arguments = parser.parse_args()
    cases = paragraphs(arguments.folder)
    if not cases:
        parser.error(f"{arguments.folder} holds no machine-readable copyright file")
    with tempfile.TemporaryDirectory() as tree:
        for number, (text, _) in enumerate(cases):
            Path(tree, str(number)).write_text(text)
        command = [arguments.licit.resolve(), "audit", "--format", "json", "--fail-on", "never"]
        report = json.loads(subprocess.check_output(command, cwd=tree))
    named: list[set[str]] = [set() for _ in cases]
    for finding in report["findings"]:
        words = set(re.findall(r"[^\s()]+", finding["license"]))
        named[int(finding["path"])] |= words - {"AND", "OR", "WITH"}
    pairs = [(label, " ".join(sorted(found))) for (_, label), found in zip(cases, named)]
    differences = Counter(pair for pair in pairs if pair[0] != pair[1])
    for (label, found), count in differences.most_common():
        print(f"{count:4} labelled {label}, found {found or 'nothing'}")
    agreeing = len(cases) - differences.total()
    print(f"{agreeing} of {len(cases)} agree ({agreeing / len(cases):.1%})")


if __name__ == "__main__":
    main()
