#!/usr/bin/env python3
"""Checks that very large and swelling inputs end within 2 GiB and 20 seconds, with the right report.

Each is one file, which one thread reads. Processor time is judged, so that a busy machine fails none.
"""

import argparse
import dataclasses
import gzip
import io
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from growing import TAG, integrity, long_line
from measure import MIB, audit, print_table, run_once

MOST_SECONDS = 20
MOST_MIB = 2048
MEMBER_MIB = 4096

# Nothing else in an input names this licence, so it shows that the end was read.
# It stands far enough from what comes before to be a statement of its own.
LAST_TAG = "\n" * 1000 + "// SPDX-License-Identifier: 0BSD\n"
FOUND = '"0BSD"'
REFUSED = '"unread-archive"'
INVALID = '"lockfile-invalid"'
INCOMPLETE = '"incomplete"'

Writer = Callable[[Path], object]


def repeated(name: str, piece: str, mib: int, encoding: str = "utf-8") -> Writer:
    """A file of `piece` over and over, with a licence tag at its end."""

    def write(folder: Path) -> None:
        block = piece.encode(encoding)
        with (folder / name).open("wb") as out:
            out.writelines([block * (MIB // len(block))] * mib + [LAST_TAG.encode(encoding)])

    return write


def swelling_zip(folder: Path) -> None:
    with (
        zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.txt", "w", force_zip64=True) as member,
    ):
        member.writelines([b"a" * MIB] * MEMBER_MIB)


def swelling_gzip(folder: Path, head: bytes = b"") -> None:
    (folder / "a.gz").write_bytes(gzip.compress(head) + gzip.compress(b"a" * MIB) * MEMBER_MIB)


def swelling_tar(folder: Path) -> None:
    member = tarfile.TarInfo("a.txt")
    member.size = MEMBER_MIB * MIB
    swelling_gzip(folder, member.tobuf())


def repeated_tags(folder: Path) -> None:
    (folder / "a.gz").write_bytes(gzip.compress(TAG.encode() * (MIB // len(TAG))) * 500)


def nested_zips(folder: Path) -> None:
    content = b"a" * MIB
    for _ in range(5):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for number in range(16):
                archive.writestr(f"part{number}", content)
        content = packed.getvalue()
    (folder / "a.zip").write_bytes(content)


def yaml_aliases(folder: Path) -> None:
    levels = [f"a{at + 1}: &a{at + 1} [{f'*a{at},' * 9}]" for at in range(30)]
    (folder / "pnpm-lock.yaml").write_text(
        "\n".join(["lockfileVersion: '9.0'", "a0: &a0 x", *levels])
    )


def numbered(name: str, opening: str, piece: str, count: int) -> Writer:
    """A file in which `piece` stands `count` times, each with another number for its `#`."""

    def write(folder: Path) -> None:
        with (folder / name).open("w") as out:
            out.write(opening)
            out.writelines(piece.replace("#", str(number)) for number in range(count))
            out.write(LAST_TAG)

    return write


def deep_folders(folder: Path) -> None:
    """Built from the inside out, as no path may be so long."""
    deep, around = folder / "d", folder / "next"
    deep.mkdir()
    (deep / "a.c").write_text(LAST_TAG)
    for _ in range(200):
        around.mkdir()
        deep.rename(around / ("d" * 200))
        around.rename(deep)


def deep_expression(folder: Path) -> None:
    expression = "(ISC OR " * 100_000 + "ISC" + ")" * 100_000
    (folder / "package.json").write_text(f'{{"license": "{expression}"}}{LAST_TAG}')


CASES: list[tuple[str, Writer, str]] = [
    ("A licence after a 200 MiB line", lambda folder: long_line(folder, 200), '"MIT"'),
    ("200 MiB of UTF-16", repeated("a.txt", "some plain words\r\n", 200, "utf-16-le"), FOUND),
    ("200 MiB of empty lines", repeated("a.txt", "\n", 200), FOUND),
    (
        "20 MiB of lines that begin like lock entries",
        repeated("a.txt", "  a b\n  integrity c\n", 20),
        FOUND,
    ),
    ("A zip with a 4 GiB member", swelling_zip, REFUSED),
    ("A tgz with a 4 GiB member", swelling_tar, REFUSED),
    ("A gzip of 4 GiB", swelling_gzip, REFUSED),
    ("A gzip of 16 million licence tags", repeated_tags, REFUSED),
    ("Nested zips of 1 TiB", nested_zips, REFUSED),
    ("JSON nested 10 million deep", repeated("package-lock.json", "[", 10), INVALID),
    ("YAML aliases that swell without end", yaml_aliases, INVALID),
    ("200 MiB of JSON values", repeated("package-lock.json", "[0,0],", 200), INVALID),
    ("200 MiB of YAML values", repeated("pnpm-lock.yaml", "[a,a],", 200), INVALID),
    ("TOML with 1.5 million faults", repeated("Cargo.lock", "=\n", 3), INVALID),
    ("A YAML list of 9 million values", numbered("pnpm-lock.yaml", "[", "#,", 9 * 10**6), INVALID),
    ("TOML with 1.9 million tables", numbered("Cargo.lock", "", "a#.b.c=1\n", 950_000), INVALID),
    (
        "249,000 lockfile entries",
        numbered("requirements.txt", "", "a#==1\n", 249_000),
        '"pkg:pypi/a248999@1"',
    ),
    ("4 million lockfile entries", numbered("requirements.txt", "", "a#==1\n", 4 * 10**6), INVALID),
    (
        "15 million hashes of one entry",
        numbered("requirements.txt", "a==1", " --hash=a:#", 15 * 10**6),
        INVALID,
    ),
    ("20 million lines of a lockfile", repeated("yarn.lock", "a:\n", 60), INCOMPLETE),
    ("3 million tags in a file", repeated("a.txt", TAG, 100), INCOMPLETE),
    ("XML with a million namespaces", numbered("pom.xml", "<a ", 'xmlns:a#="#" ', 10**6), FOUND),
    ("An expression nested 100,000 deep", deep_expression, FOUND),
    ("A path of 40,000 characters", deep_folders, FOUND),
    (
        "20,000 versions of a gem that needs itself",
        numbered("Gemfile.lock", "GEM\n  specs:\n", "    a (1.#)\n      a\n", 20_000),
        '"pkg:gem/a@1.19999"',
    ),
    (
        "100,000 holders of one notice",
        numbered(
            "a.txt", "", "Copyright 2020 Ada# Example\nLicensed under the Zlib License.\n", 100_000
        ),
        '"Ada99999 Example"',
    ),
]

# What gives the detector the most work. Tags are fewer, because each is a finding.
REPEATS = [
    ("a licence's text", (Path(__file__).parent.parent / "LICENSE-MIT").read_text(), 100),
    ("one legal word", "license ", 100),
    ("licence names", "MIT License, Apache License 2.0, GPL v2, ", 100),
    ("copyright lines", "Copyright (c) 2020 Ada Example. All rights reserved.\n", 100),
    ("vendor markers", "example.com/a/b is licensed under:\n\n", 100),
    ("lock hashes on one line", f"integrity {integrity(0)} ", 100),
    ("tags", TAG, 10),
    ("tags on one line", TAG.strip("/\n"), 10),
    ("one sentence of licences", "licensed under the MIT or Apache-2.0 or GPL-2.0 and ", 10),
    ("choices", "Licensed under either of\n\n* MIT License\n", 10),
]
CASES += [
    (f"{mib} MiB of {what}", repeated("a.txt", piece, mib), FOUND) for what, piece, mib in REPEATS
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("licit", type=Path, help="the binary, built with --release")
    parser.add_argument("--only", default="", metavar="WORDS", help="the cases with these words")
    arguments = parser.parse_args()
    rows = []
    for label, write, expected in CASES:
        if arguments.only not in label:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            tree, report = Path(scratch, "tree"), Path(scratch, "report.json")
            tree.mkdir()
            write(tree)
            command = audit(label, arguments.licit.resolve(), tree)
            codes = (2,) if expected == INCOMPLETE else command.exit_codes
            sample = run_once(dataclasses.replace(command, exit_codes=codes, output=report))
            with report.open() as lines:
                is_right = any(expected in line for line in lines)
        is_within = sample.cpu_seconds <= MOST_SECONDS and sample.peak_mib <= MOST_MIB
        result = "ok" if is_right and is_within else "over" if is_right else f"no {expected}"
        rows.append([label, f"{sample.cpu_seconds:.2f}", f"{sample.peak_mib:.0f}", result])
    print_table(["Input", "CPU seconds", "Peak MiB", "Result"], rows)
    sys.exit(any(row[-1] != "ok" for row in rows))


if __name__ == "__main__":
    main()
