#!/usr/bin/env python3
"""Trains the sentence classifier, and writes license-db/weights.tsv.

    train/sentences.py FOLDER

FOLDER is where `bench/packages.py install` has put its packages. The ordinary ones of the part to
tune on give real sentences that limit nothing. The rest come from the model-written and model-labelled
files beside this script. It needs PyYAML. Train again after a change to one of the classes in CLASSES.
"""

import argparse
import json
import math
import os
import random
import re
import subprocess
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

import yaml

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "bench"))
import packages

LABELS = ("limits", "grants")
BIAS = ""
Case = tuple[str, str]

# src/detect/classifier.rs has the same three values, and makes features in the same way.
STEM = 6
NEGATED_WORDS = 4
SCALE = 100

NEGATIONS = {"no", "not", "never", "nor", "withou", "cannot"}
# These classes of license-db/terms.yaml are features too: each, and each pair in the order met.
CLASSES = [
    "addressee",
    "agreement",
    "asking",
    "binding",
    "consent",
    "display",
    "ends",
    "field",
    "forbids",
    "grant_word",
    "grants",
    "keeps_notice",
    "legal_field",
    "legal_right",
    "legal_work",
    "limits",
    "needs",
    "obliges",
    "paid_license",
    "price",
    "prohibited",
    "right",
    "technical",
    "welcome",
    "work",
]

FEWEST_USES = 3
SMALLEST_WEIGHT = 0.03
ROUNDS, RATE, DROPOUT = 15, 0.3, 0.5
MOST_PER_FILE = 12
HEADER_BYTES = 2500
LEGAL = re.compile(
    r"licen[sc]|permi|commerci|agree|contract|propriet|confiden|subscri|distribut|prohibit|evaluat|research|terms",
    re.IGNORECASE,
)
ORDER = re.compile(
    r"\b(only|must|not|internal|private|never)\b.*\b(use|used|usage)\b|\b(use|used|usage)\b.*\bonly\b", re.IGNORECASE
)


def words(sentence: str) -> list[str]:
    plain = re.sub(r"\S+://\S+|\S+@\S+", " ", sentence.lower().replace("licenc", "licens"))
    plain = re.sub(r"['’]t\b", " not", re.sub(r"\b(non|sub)[- ]|\b(re|co)-", r"\1\2", plain))
    return ["0" if word[0].isdigit() else word for word in re.findall(r"[a-z]+|\d[\d.]*", plain)]


@cache
def phrases() -> dict[tuple[str, ...], list[str]]:
    vocabulary = yaml.safe_load((HERE.parent / "license-db/terms.yaml").read_text())
    found: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in CLASSES:
        for pattern in vocabulary[name]:
            choices = [part.split("|") for part in re.split(r"[()]", pattern)]
            for parts in product(*choices):
                found[tuple(words("".join(parts)))].append(name)
    return dict(found)


def classes(all_words: list[str]) -> list[str]:
    """The classes in the order in which they are first met."""
    spans = [
        (start, end) for start in range(len(all_words)) for end in range(start + 1, min(len(all_words), start + 7) + 1)
    ]
    met = sorted((start, name) for start, end in spans for name in phrases().get(tuple(all_words[start:end]), []))
    return list(dict.fromkeys(f"@{name}" for _, name in met))


@cache
def features(sentence: str) -> frozenset[str]:
    stems, met = [word[:STEM] for word in words(sentence)], classes(words(sentence))
    pairs = {f"{a} {b}" for a, b in zip(["^", *stems], [*stems, "$"])}
    pairs |= {f"{a} {b}" for at, a in enumerate(met) for b in met[at + 1 :]}
    negated = {f"! {stem}" for at, stem in enumerate(stems) if NEGATIONS & set(stems[max(0, at - NEGATED_WORDS) : at])}
    return frozenset({*stems, *met, *pairs, *negated})


def labelled() -> list[Case]:
    lines = [line for path in sorted(HERE.glob("*.tsv")) for line in path.read_text().splitlines()]
    return [(label, sentence) for label, sentence in (line.split("\t") for line in lines)]


def sentences(text: str) -> Iterator[str]:
    for paragraph in re.split(r"\n\W*\n", text):
        joined = " ".join(re.sub(r"(?m)^\W+", "", paragraph).split())
        for sentence in re.split(r"(?<=[.!?])\s+", joined):
            if 4 <= sentence.count(" ") <= 60 and len(re.findall(r"[^\w\s,.'\"()-]", sentence)) < 6:
                yield sentence


def runs(sentence: str) -> set[str]:
    stems = words(sentence)
    return {" ".join(stems[at : at + 5]) for at in range(len(stems) - 4)}


def crates(folder: Path) -> dict[str, Path]:
    metadata = json.loads(subprocess.check_output(["cargo", "metadata", "--format-version", "1"], cwd=folder))
    return {it["id"]: Path(it["manifest_path"]).parent for it in metadata["packages"]}


def runs_of_known_texts() -> set[str]:
    spdx = next(folder for name, folder in crates(HERE).items() if "#spdx@" in name)
    return {run for path in spdx.glob("src/text/*/*") for run in runs(path.read_text())}


def ordinary_files(root: Path) -> Iterator[Path]:
    causes = [f"/{name.split('/', 1)[1]}".replace("-", "_") for name in packages.PLAN["causes"]]
    for project in packages.projects():
        if not project.is_restricted and project.part == "tune":
            top = root / project.name
            for place in crates(top).values() if project.ecosystem == "cargo" else [top]:
                for folder, _, names in os.walk(place):
                    if not any(it in folder.lower().replace("-", "_") for it in causes):
                        yield from (Path(folder, name) for name in names)


def ordinary(root: Path) -> list[Case]:
    """What licence files say beside known texts, what READMEs say in legal words, and orders in source headers."""
    known, found = runs_of_known_texts(), set()
    for path in ordinary_files(root):
        if re.fullmatch(r"(licen[cs]e|copying|copyright)[^.]*(\.txt|\.md|\.rst)?", path.name, re.IGNORECASE):
            text = path.read_text(errors="replace")
            # A long one holds whole agreements of bundled parts, which do set limits.
            candidates = list(sentences(text)) if len(text) < 16_000 else []
        elif path.name in ("README.md", "METADATA"):
            candidates = [it for it in sentences(path.read_text(errors="replace")) if LEGAL.search(it)]
        elif path.suffix in (".py", ".rs", ".h", ".ts", ".js", ".sh") and path.is_file():
            with path.open(errors="replace") as file:
                head = file.read(HEADER_BYTES)
            orders = [it for it in sentences(head) if ORDER.search(it)] if "use" in head else []
            # There are too many, so one in three is taken.
            candidates = [it for it in orders if zlib.crc32(it.encode()) % 3 == 0]
        else:
            continue
        found.update([it for it in candidates if 4 * len(runs(it) & known) <= len(runs(it))][:MOST_PER_FILE])
    return [("neither", sentence) for sentence in sorted(found)]


def fit(cases: list[Case], label: str) -> dict[str, float]:
    """Logistic regression by AdaGrad. Leaving features out at random keeps it from leaning on rare ones."""
    uses = Counter(feature for _, sentence in cases for feature in features(sentence))
    rows = [(it == label, sorted(f for f in features(sentence) if uses[f] >= FEWEST_USES)) for it, sentence in cases]
    weights: dict[str, float] = defaultdict(float)
    squares: dict[str, float] = defaultdict(lambda: 1.0)
    chance = random.Random(1)
    for _ in range(ROUNDS):
        chance.shuffle(rows)
        for is_label, row in rows:
            kept = [feature for feature in row if chance.random() >= DROPOUT] + [BIAS]
            error = 1 / (1 + math.exp(-sum(weights[it] for it in kept))) - is_label
            for feature in kept:
                squares[feature] += error * error
                weights[feature] -= RATE * error / math.sqrt(squares[feature])
    return {feature: weight if feature == BIAS else weight * (1 - DROPOUT) for feature, weight in weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    cases = labelled() + ordinary(parser.parse_args().folder)
    models = [fit(cases, label) for label in LABELS]
    lines = [f"# Written by train/sentences.py. A feature, then its weight for {' and for '.join(LABELS)}."]
    for feature in sorted(models[0] | models[1]):
        weights = [model.get(feature, 0) for model in models]
        if max(map(abs, weights)) >= SMALLEST_WEIGHT:
            lines.append("\t".join([feature, *(str(round(SCALE * it)) for it in weights)]))
    (HERE.parent / "license-db/weights.tsv").write_text("\n".join(lines) + "\n")
    print(f"{len(lines) - 1} features from {len(cases)} sentences")


if __name__ == "__main__":
    main()
