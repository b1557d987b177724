"""Runs commands in turn, and reports their wall time, processor time and peak memory. Linux and macOS only.

A child starts as a copy of this interpreter, so no peak reads lower than about 16 MiB.
"""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20


@dataclass(frozen=True)
class Command:
    label: str
    arguments: Sequence[str]
    exit_codes: Sequence[int] = (0, 1)
    output: Path = Path(os.devnull)
    folder: Path | None = None


@dataclass(frozen=True)
class Sample:
    seconds: float
    cpu_seconds: float
    peak_mib: float


def audit(label: str, licit: Path, *arguments: str | Path) -> Command:
    """A full audit with JSON output."""
    return Command(label, [str(licit), "audit", "--format", "json", *map(str, arguments)])


def run_once(command: Command) -> Sample:
    # An empty working directory has no policy file, so the built-in policy is in force.
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryFile() as errors,
        command.output.open("wb") as output,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(
            command.arguments, cwd=command.folder or folder, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in command.exit_codes:
            errors.seek(0)
            complaint = errors.read().decode(errors="replace")
            sys.exit(f"{shlex.join(command.arguments)} exited {process.returncode}\n{complaint}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Sample(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / MIB)


def compare(commands: Sequence[Command], runs: int) -> list[Sample]:
    """The median times and the highest peak of each command.

    The commands take turns, so that a slow spell of the machine hits them all. A first round warms
    the file cache and is not counted.
    """
    rounds = [[run_once(command) for command in commands] for _ in range(runs + 1)][1:]
    return [
        Sample(
            statistics.median(sample.seconds for sample in samples),
            statistics.median(sample.cpu_seconds for sample in samples),
            max(sample.peak_mib for sample in samples),
        )
        for samples in zip(*rounds)
    ]


def print_table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in [heading, ["---"] * len(heading), *rows]:
        print(f"| {' | '.join(row)} |")
