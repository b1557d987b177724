#!/usr/bin/env python3
"""Times an audit of a tree beside `rg -uuu -ci licen`, as ratios in one run."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from measure import Command, audit, compare, print_table, run_once


def write_five_files(folder: Path) -> Path:
    for number in range(5):
        text = "// SPDX-License-Identifier: MIT\n" + "int answer(void) { return 42; }\n" * 40
        (folder / f"file{number}.c").write_text(text)
    return folder


def peers(arguments: argparse.Namespace, tree: Path) -> list[Command]:
    found = []
    if arguments.trivy:
        options = "fs --scanners license --license-full --format json --offline-scan"
        quiet = "--quiet --skip-version-check --disable-telemetry --cache-backend memory"
        trivy = [str(arguments.trivy.absolute()), *options.split(), *quiet.split()]
        found.append(Command("trivy", [*trivy, "--timeout", "2h", str(tree)], (0,)))
    if arguments.scancode:
        options = f"--license --quiet --processes {arguments.jobs} --json -"
        scancode = [str(arguments.scancode.absolute()), *options.split()]
        found.append(Command("ScanCode", [*scancode, str(tree)], (0,)))
    return found


def benchmark(arguments: argparse.Namespace, tree: Path) -> float:
    """Prints the table, and returns the audit's time as a multiple of ripgrep's."""
    licit, jobs = arguments.licit.resolve(), str(arguments.jobs)
    commands = [
        Command(f"rg -j{jobs}", ["rg", "-j", jobs, "-uuu", "-ci", "licen", str(tree)]),
        audit(f"licit --jobs {jobs}", licit, "--jobs", jobs, tree),
    ]
    if arguments.one_core:
        commands.append(audit("licit --jobs 1", licit, "--jobs", "1", tree))
    samples = compare(commands, arguments.runs)
    # The peers take minutes, so each runs once, on the cache that the others have warmed.
    for peer in peers(arguments, tree):
        commands.append(peer)
        samples.append(run_once(peer))

    baseline = samples[0].seconds
    rows = [
        [command.label, f"{it.seconds:.4f}", f"{it.seconds / baseline:.2f}", f"{it.peak_mib:.0f}"]
        for command, it in zip(commands, samples)
    ]
    print_table(["Command", "Seconds", "Times ripgrep", "Peak MiB"], rows)
    if arguments.one_core:
        print(
            f"\n{jobs} threads are {samples[2].seconds / samples[1].seconds:.2f} times as fast as one."
        )
    return samples[1].seconds / baseline


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("licit", type=Path, help="the binary, built with --release")
    parser.add_argument(
        "tree", type=Path, nargs="?", help="default: five small files, for start-up"
    )
    parser.add_argument("--runs", type=int, help="default: 5, or 200 for start-up")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="threads for each tool")
    parser.add_argument("--one-core", action="store_true", help="also time the audit on one thread")
    parser.add_argument("--trivy", type=Path, help="also time this trivy binary")
    parser.add_argument("--scancode", type=Path, help="also time this scancode command")
    parser.add_argument("--at-most", type=float, metavar="RATIO", help="fail above this ratio")
    arguments = parser.parse_args()
    arguments.runs = arguments.runs or (5 if arguments.tree else 200)
    with tempfile.TemporaryDirectory() as folder:
        tree = arguments.tree.resolve() if arguments.tree else write_five_files(Path(folder))
        ratio = benchmark(arguments, tree)
    if arguments.at_most and ratio > arguments.at_most:
        sys.exit(f"The audit took {ratio:.2f} times ripgrep's time, over {arguments.at_most}.")


if __name__ == "__main__":
    main()
