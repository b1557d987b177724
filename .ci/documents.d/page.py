"""Drives the review page in headless Chromium, and leaves screenshots of it.

Usage: page.py BINARY OUTPUT_FOLDER
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import page_checks as checks
import page_projects
import page_waivers as waivers
import projects
from page_review import Review

Check = Callable[[Review], None]

CASES: list[tuple[str, Callable[[], Mapping[str, str | bytes]], list[Check]]] = [
    ("shop", projects.shop, [
        checks.shows_altered_terms_as_blocked,
        checks.works_by_keyboard,
        checks.sorts,
        checks.explains_unverified_hashes,
        checks.is_usable_on_a_phone,
        checks.has_enough_contrast,
        waivers.accepts_everything_into_a_new_policy,
    ]),
    ("workshop", page_projects.workshop, [
        checks.names_project_commit_and_date,
        checks.gives_obligations_of_terms_as_found,
        checks.filters_with_is_and_is_not,
        checks.keeps_the_view_in_the_address,
        checks.shows_every_chain_in_one_row,
        waivers.accepts_with_a_reason_and_a_date,
    ]),
    ("copyleft", page_projects.copyleft, [waivers.accepts_a_warning_and_keeps_the_own_license]),
    ("image", page_projects.image, [checks.shows_layers]),
    ("odd", projects.odd_characters, [checks.shows_markup_as_text, waivers.accepts_everything_into_a_new_policy]),
    ("many", page_projects.many_findings, [checks.draws_only_what_is_asked_for]),
]
FLAGS = [f"--disable-{it}" for it in ["gpu", "quic", "background-networking", "component-update", "sync"]]


def drive(browser: Browser, binary: str, folder: Path, report: Path, check: Check) -> None:
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        faults: list[str] = []
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", lambda message: faults.append(message.text))
        context.on("request", lambda request: faults.extend({request.url.split("#")[0]} - {report.as_uri()}))
        page = context.new_page()
        page.goto(report.as_uri())
        check(Review(page, binary, folder, report))
        for scheme in "light", "dark":
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=report.with_name(f"{report.stem}.{check.__name__}.{scheme}.png"))
        assert not faults, f"{check.__name__}: {faults}"
    print(f"page: {report.stem}: {check.__name__.replace('_', ' ')}")


def commit(folder: Path) -> None:
    identity = ["-c", "user.name=Ada Example", "-c", "user.email=ada@example.com", "-c", "commit.gpgsign=false"]
    for arguments in ["init"], ["add", "--all"], ["commit", "--message=Start"]:
        subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def main(binary: str, out: str) -> None:
    os.environ["SOURCE_DATE_EPOCH"] = "1700000000"
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        for name, files, of_project in CASES:
            folder, report = projects.write(Path(scratch) / name, files()), Path(out).resolve() / f"{name}.html"
            if checks.names_project_commit_and_date in of_project:
                commit(folder)
            path = "image.tar" if name == "image" else "."
            projects.audit(binary, folder, path, "--format=html", f"--output={report}")
            for check in of_project:
                drive(browser, binary, folder, report, check)


if __name__ == "__main__":
    main(*sys.argv[1:])
