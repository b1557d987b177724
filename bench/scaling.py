#!/usr/bin/env python3
"""Checks that ten times the input costs about ten times the processor time."""

import argparse
import base64
import hashlib
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import MIB, audit, compare, print_table

TAG = "// SPDX-License-Identifier: MIT\n"
MOST_GROWTH = 15.0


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


CASES: list[tuple[str, Callable[[Path, int], None], int]] = [
    ("Files", files, 5000),
    ("Lockfile entries", npm_lockfile, 5000),
    ("Lock entries in a text", yarn_fragments, 5000),
    ("MiB on one line", long_line, 20),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("licit", type=Path, help="the binary, built with --release")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every size")
    arguments = parser.parse_args()
    rows, too_steep = [], []
    for label, write, usual in CASES:
        size = max(1, round(usual * arguments.scale))
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as ten:
            write(Path(one), size)
            write(Path(ten), size * 10)
            commands = [audit(label, arguments.licit.resolve(), tree) for tree in (one, ten)]
            small, large = compare(commands, arguments.runs)
        growth = large.cpu_seconds / small.cpu_seconds
        times = f"{small.cpu_seconds:.3f}, {large.cpu_seconds:.3f}"
        peaks = f"{small.peak_mib:.0f}, {large.peak_mib:.0f}"
        rows.append([f"{label}: {size:,}, {size * 10:,}", times, f"{growth:.1f}", peaks])
        if growth > MOST_GROWTH:
            too_steep.append(label)
    print_table(["Input", "CPU seconds", "Growth", "Peak MiB"], rows)
    if too_steep:
        sys.exit(f"More than {MOST_GROWTH:.0f} times the time: {', '.join(too_steep)}")


if __name__ == "__main__":
    main()
