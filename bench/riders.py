#!/usr/bin/env python3
"""Adds each sentence of riders.toml to an MIT licence file, and counts what the audit raises."""

import argparse
import json
import subprocess
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

from measure import print_table

HERE = Path(__file__).resolve().parent


def outcomes(licit: Path, sentences: list[str]) -> Counter[str]:
    text = (HERE.parent / "LICENSE-MIT").read_text()
    with tempfile.TemporaryDirectory() as folder:
        for number, sentence in enumerate(sentences):
            Path(folder, str(number)).mkdir()
            altered = text.replace("THE SOFTWARE IS PROVIDED", f"{sentence}\n\nTHE SOFTWARE IS PROVIDED")
            Path(folder, str(number), "LICENSE").write_text(altered)
        command = [str(licit), "audit", "--format", "json", "--fail-on", "never"]
        violations = json.loads(subprocess.check_output(command, cwd=folder))["violations"]
    # Errors come first in a report, and here they must have the last word.
    worst = {found["path"]: found["severity"] for found in reversed(violations)}
    return Counter(worst.get(f"{number}/LICENSE", "nothing") for number in range(len(sentences)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("licit", type=Path)
    licit = parser.parse_args().licit.resolve()
    rows = []
    for kind, sentences in tomllib.loads((HERE / "riders.toml").read_text()).items():
        counts = outcomes(licit, sentences)
        rows.append([kind, *(str(counts[outcome]) for outcome in ("error", "warning", "nothing"))])
    print_table(["Sentences", "Error", "Warning", "Nothing"], rows)


if __name__ == "__main__":
    main()
