#!/usr/bin/env python3
"""Checks that very large and swelling inputs end within 2 GiB and 20 seconds, with the right report."""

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

from measure import MIB, audit, print_table, run_once
from scaling import TAG, long_line

MOST_SECONDS = 20
MOST_MIB = 2048
MEMBER_MIB = 4096

FOUND = '"MIT"'
REFUSED = '"unread-archive"'
INVALID = '"lockfile-invalid"'

Writer = Callable[[Path], object]


def repeated(name: str, piece: str, mib: int, encoding: str = "utf-8") -> Writer:
    """A file of `piece` over and over, with a licence tag at its end."""

    def write(folder: Path) -> None:
        block = piece.encode(encoding)
        with (folder / name).open("wb") as out:
            out.writelines([block * (MIB // len(block))] * mib + [f"\n{TAG}".encode(encoding)])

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


CASES: list[tuple[str, Writer, str]] = [
    ("A licence after a 200 MiB line", lambda folder: long_line(folder, 200), FOUND),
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
            sample = run_once(dataclasses.replace(command, output=report))
            is_right = expected in report.read_text()
        is_within = sample.seconds <= MOST_SECONDS and sample.peak_mib <= MOST_MIB
        result = "ok" if is_right and is_within else "over" if is_right else f"no {expected}"
        rows.append([label, f"{sample.seconds:.2f}", f"{sample.peak_mib:.0f}", result])
    print_table(["Input", "Seconds", "Peak MiB", "Result"], rows)
    sys.exit(any(row[-1] != "ok" for row in rows))


if __name__ == "__main__":
    main()
