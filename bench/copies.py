#!/usr/bin/env python3
"""Measures how well, and at what cost, `licit audit --index` traces copies to a tree.

It indexes ORIGIN, pastes functions from it into files of other code, and counts those that are traced: as they
are, laid out anew, and with every identifier renamed. Then it audits trees that took nothing from ORIGIN.
"""

import argparse
import json
import keyword
import os
import random
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import MIB, Command, audit, compare, print_table

SHORTEST, LONGEST = 25, 80
C_COMMENT = r"//[^\n]*|/\*.*?\*/"
QUOTED = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""


@dataclass(frozen=True)
class Language:
    suffix: str
    function: str
    comment: str
    string: str
    reserved: str
    # Code of the project's own, which stands before and after each paste.
    filler: str


LANGUAGES = {
    "c": Language(
        ".c",
        r"^\w[^\n;{}]*\([^;{}]*\)\n\{\n.*?^\}\n",
        C_COMMENT,
        QUOTED + r"|^[ \t]*\#[ \t]*\w+",
        "auto break case char const continue default do double else enum extern float for goto if inline int long "
        "register return short signed sizeof static struct switch typedef union unsigned void volatile while",
        "int own_{0}(int count)\n{{\n\treturn count * {0};\n}}\n",
    ),
    "js": Language(
        ".js",
        r"^(?:export )?(?:async )?function\b[^\n]*\{\n.*?^\}\n",
        C_COMMENT,
        QUOTED + r"|`(?:\\.|[^`\\])*`|(?<=[(=,:!&|] )/(?:\\.|[^/\n])+/|(?<=[(!])/(?:\\.|[^/\n])+/",
        "async await break case catch class const continue default delete do else export extends false finally for "
        "function if in instanceof let new null of return super switch this throw true try typeof var void while yield",
        "function own{0}(count) {{\n  return count * {0};\n}}\n",
    ),
    "python": Language(
        ".py",
        r"^(?P<indent> *)def [^\n]*\n(?:(?P=indent)[ )][^\n]*\n|\n)+",
        r'''\#[^\n]*|^ *r?""".*?"""''',
        r'""".*?"""|' + r"'''.*?'''|" + QUOTED,
        " ".join(keyword.kwlist),
        "def own_{0}(count):\n    return count * {0}\n",
    ),
    "rust": Language(
        ".rs",
        r"^(?P<indent> *)(?:pub\S* )?fn [^\n;]*\{\n.*?^(?P=indent)\}\n",
        C_COMMENT,
        r"""\bb?r\#".*?"\#|"(?:\\.|[^"\\])*"|'(?:\\[^'\n]+|\\'|[^'\\\n])'""",
        "as async await break const continue crate dyn else enum false fn for if impl in let loop match mod move mut "
        "pub ref return self Self static struct super trait true type unsafe use where while",
        "fn own_{0}(count: u32) -> u32 {{\n    count * {0}\n}}\n",
    ),
}


@dataclass(frozen=True)
class Function:
    file: Path
    text: str


def functions(origin: Path, language: Language, count: int, chance: random.Random) -> list[Function]:
    """One function from each of `count` files that are drawn at random."""
    files = sorted(path for path in origin.rglob(f"*{language.suffix}") if path.is_file() and not path.is_symlink())
    chance.shuffle(files)
    drawn: list[Function] = []
    for file in files:
        found = re.finditer(language.function, file.read_text(errors="replace"), re.M | re.S)
        fitting = [it[0] for it in found if SHORTEST <= it[0].rstrip().count("\n") + 1 <= LONGEST]
        if fitting:
            drawn.append(Function(file, chance.choice(fitting)))
        if len(drawn) == count:
            break
    return drawn


def pieces(text: str, language: Language) -> Iterator[tuple[str, str]]:
    """Each piece of the text with its kind."""
    kinds = {"comment": language.comment, "string": language.string, "number": r"\d\w*", "word": r"[\w$]+"}
    pattern = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items())
    for piece in re.finditer(pattern + r"|(?P<space>\n|[ \t]+)|(?P<mark>.)", text, re.M | re.S):
        yield piece.lastgroup or "mark", piece[0]


def reformatted(text: str, language: Language) -> str:
    """Without its comments, with other indentation and spacing, and with lines broken elsewhere."""
    marks = {"(": "( ", ")": " )", ",": " ,\n  ", "{": "\n{ /* begin */\n" if language.suffix != ".py" else "{ "}
    result = []
    for kind, piece in pieces(text, language):
        if kind == "comment":
            result.append(" ")
        elif kind == "space":
            result.append(piece.replace("    ", "  ").replace("\t", "  "))
        else:
            result.append(marks.get(piece, piece))
    return re.sub(r"\n\s*\n", "\n", "".join(result))


def renamed(text: str, language: Language) -> str:
    """With a new name for each variable, field, type, function and macro."""
    names = {word: word for word in language.reserved.split()}
    return "".join(
        names.setdefault(piece, f"name{len(names)}") if kind == "word" else piece
        for kind, piece in pieces(text, language)
    )


DISGUISES: dict[str, Callable[[str, Language], str]] = {
    "as they are": lambda text, _: text,
    "reformatted": reformatted,
    "renamed": renamed,
}


def paste(drawn: list[Function], language: Language, disguise: str, folder: Path) -> None:
    folder.mkdir()
    for number, function in enumerate(drawn):
        pasted = DISGUISES[disguise](function.text, language)
        parts = [language.filler.format(number), pasted, language.filler.format(number + 1)]
        (folder / f"{number}{language.suffix}").write_text("\n".join(parts))


def copies(licit: Path, index: Path, tree: Path) -> list[dict[str, Any]]:
    command = [str(licit), "audit", str(tree), "--index", str(index), "--format", "json", "--fail-on", "never"]
    report = json.loads(subprocess.check_output(command, cwd=index.parent))
    return [finding for finding in report["findings"] if finding["kind"] == "copy"]


def print_recall(arguments: argparse.Namespace, index: Path) -> None:
    language = LANGUAGES[arguments.language]
    drawn = functions(arguments.origin, language, arguments.functions, random.Random(arguments.seed))
    rows = []
    for disguise in DISGUISES:
        folder = index.parent / disguise
        paste(drawn, language, disguise, folder)
        found = [(int(Path(it["path"]).stem), it["origin"]["path"]) for it in copies(arguments.licit, index, folder)]
        traced = {number for number, _ in found}
        # A tree may hold a function twice, and then either file is a right answer.
        to_its_file = {number for number, path in found if drawn[number].file.as_posix().endswith(path)}
        rows.append([disguise, *(f"{len(it) / len(drawn):.1%}" for it in (traced, to_its_file))])
    print_table([f"{len(drawn)} functions", "Traced", "To the file that it was taken from"], rows)


def print_accused(arguments: argparse.Namespace, index: Path) -> None:
    for tree in arguments.unrelated:
        origins = {it["path"]: it["origin"]["path"] for it in copies(arguments.licit, index, tree)}
        print(f"\n{len(origins)} files of {tree} are accused")
        for path, origin in origins.items():
            print(f"  {path}: {origin}")


def print_costs(arguments: argparse.Namespace, index: Path, indexing: Command) -> None:
    ripgrep = Command("rg", ["rg", "-j", str(arguments.jobs), "-uuu", "-ci", "licen", str(arguments.origin)])
    pairs = [(ripgrep, indexing)]
    for tree in arguments.unrelated:
        options = [tree, "--jobs", str(arguments.jobs)]
        traced = audit(f"audit of {tree.name} with the index", arguments.licit, *options, "--index", index)
        pairs.append((audit("one without", arguments.licit, *options), traced))
    rows = []
    for yardstick, command in pairs:
        base, sample = compare([yardstick, command], arguments.runs)
        ratios = [sample.seconds / base.seconds, sample.cpu_seconds / base.cpu_seconds]
        figures = [f"{sample.seconds:.2f}", *(f"{ratio:.1f}" for ratio in ratios), f"{sample.peak_mib:.0f}"]
        rows.append([command.label, yardstick.label, *figures])
    print()
    print_table(["Command", "Beside", "Seconds", "Ratio", "Ratio of CPU time", "Peak MiB"], rows)


def main() -> None:
    def resolved(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("licit", type=resolved, help="a release build")
    parser.add_argument("origin", type=resolved, help="the folder to index")
    parser.add_argument("unrelated", type=resolved, nargs="*", help="folders that took nothing from it")
    parser.add_argument("--language", choices=LANGUAGES, default="c")
    parser.add_argument("--functions", type=int, default=1000, help="how many to paste")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each command; 0 times nothing")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder, "origin.index")
        words = [arguments.licit, "index", index, arguments.origin, "--jobs", arguments.jobs]
        indexing = Command("licit index", list(map(str, words)), (0,))
        subprocess.run(indexing.arguments, check=True, stdout=subprocess.DEVNULL)
        # A child's peak memory starts at this process's, so the costs come before the reports are read.
        print(f"The index of {arguments.origin.name} takes {index.stat().st_size / MIB:.1f} MiB.")
        if arguments.runs:
            print_costs(arguments, index, indexing)
        print()
        print_recall(arguments, index)
        print_accused(arguments, index)


if __name__ == "__main__":
    main()
