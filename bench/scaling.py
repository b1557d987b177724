#!/usr/bin/env python3
"""Checks that ten times the input costs about ten times the processor time and the memory."""

import argparse
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from growing import INPUTS
from measure import Command, compare, print_table

MOST_GROWTH = 15.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("licit", type=Path, help="the binary, built with --release")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every size")
    parser.add_argument("--only", default="", help="only the inputs with this in their label")
    arguments = parser.parse_args()
    rows, too_steep = [], []
    licit = arguments.licit.resolve()
    for label, write, usual in (it for it in INPUTS if arguments.only in it[0]):
        size = max(1, round(usual * arguments.scale))
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as ten:
            commands = []
            for folder, count in ((Path(one), size), (Path(ten), size * 10)):
                # A child's peak starts at this process's size, so another one writes the input.
                with ProcessPoolExecutor(1) as writer:
                    words = writer.submit(write, folder, count).result() or ["audit", "--format", "json"]
                commands.append(Command(label, [str(licit), *words], folder=folder))
            small, large = compare(commands, arguments.runs)
        growth = large.cpu_seconds / small.cpu_seconds
        times = f"{small.cpu_seconds:.3f}, {large.cpu_seconds:.3f}"
        peaks = f"{small.peak_mib:.0f}, {large.peak_mib:.0f}"
        rows.append([f"{label}: {size:,}, {size * 10:,}", times, f"{growth:.1f}", peaks])
        if max(growth, large.peak_mib / small.peak_mib) > MOST_GROWTH:
            too_steep.append(label)
    print_table(["Input", "CPU seconds", "Growth", "Peak MiB"], rows)
    if too_steep:
        sys.exit(f"More than {MOST_GROWTH:.0f} times the time or the memory: {', '.join(too_steep)}")


if __name__ == "__main__":
    main()
