"""Drives the review page in headless Chromium, and leaves screenshots of it.

Usage: page.py BINARY OUTPUT_FOLDER
"""

import io
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

import projects

MANY = 70_000


def opens_evidence_by_keyboard(page: Page) -> None:
    expect(page.locator("#verdict strong")).to_have_text("FAIL")
    expect(page.locator("#charts")).to_contain_text("weak-copyleft")
    expect(page.locator("#charts")).to_contain_text("altered terms")
    expect(page.locator("#unchecked")).to_contain_text("remote@1.0.0")
    packages = page.locator("#packages")
    packages.get_by_role("searchbox").fill("money@1")
    expect(packages.locator("tbody tr")).to_have_count(1)
    packages.locator(".opener").press("Enter")
    expect(packages.locator(".chain")).to_have_text("basket@1.0.0 → money@1.0.0")

    violations = page.locator("#violations")
    violations.get_by_role("combobox", name="Rule").select_option("license-modified")
    violations.locator(".opener").press("Space")
    expect(violations.locator(".diff ins")).to_contain_text("any product that is sold")
    expect(violations.locator("pre").first).to_contain_text("Bo Example")


def sorts(page: Page) -> None:
    packages = page.locator("#packages")
    names = packages.locator("tbody tr td:nth-child(2)")
    unsorted = names.all_inner_texts()
    assert unsorted != sorted(unsorted)
    for is_descending in False, True:
        packages.get_by_role("button", name="Package").click()
        expect(names).to_have_text(sorted(unsorted, reverse=is_descending))


def shows_markup_as_text(page: Page) -> None:
    expect(page.locator("h1")).to_have_text("ünï #1 </script>")
    expect(page.locator("#findings")).to_contain_text(projects.MARKUP_NAME)
    for opener in page.locator(".opener").all():
        opener.click()
    expect(page.locator("img")).to_have_count(0)
    expect(page).to_have_title("Licence audit: ünï #1 </script>")
    assert "\u202e" not in page.locator("main").inner_text()


def stays_small_with_many_findings(page: Page) -> None:
    findings = page.locator("#findings")
    expect(findings.get_by_role("status")).to_have_text(f"25 of {MANY:,}")
    findings.get_by_role("button", name="Show more").click()
    expect(findings.locator("tbody tr")).to_have_count(225)
    findings.get_by_role("searchbox").fill("part-6999/")
    expect(findings.locator("tbody tr")).to_have_count(10)


def many_findings() -> dict[str, bytes]:
    """In one archive, which is much quicker to write than so many files."""
    licenses = ["MIT", "Apache-2.0", "BSD-3-Clause", "MIT", "MPL-2.0", "MIT", "ISC"]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for at in range(MANY):
            archive.writestr(f"part-{at // 10}/{at}.c", f"// SPDX-License-Identifier: {licenses[at % 7]}\n")
    return {"many.zip": packed.getvalue()}


def drive(browser: Browser, report: Path, check: Callable[[Page], None]) -> None:
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    faults: list[str] = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: faults.extend({request.url} - {report.as_uri()}))
    page.goto(report.as_uri())
    check(page)
    page.evaluate("scrollTo(0, 0)")
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        page.screenshot(path=report.with_name(f"{check.__name__}.{scheme}.png"), full_page=True)
    assert not faults, f"{check.__name__}: {faults}"
    page.close()
    print(f"page: {check.__name__.replace('_', ' ')}")


def main(binary: str, out: str) -> None:
    cases = [
        ("shop", projects.shop(), [opens_evidence_by_keyboard, sorts]),
        ("odd", projects.odd_characters(), [shows_markup_as_text]),
        ("many", many_findings(), [stays_small_with_many_findings]),
    ]
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        for name, files, checks in cases:
            report = Path(out) / f"{name}.html"
            with tempfile.TemporaryDirectory() as folder:
                projects.audit(binary, projects.write(Path(folder), files), f"--report=html={report}")
            for check in checks:
                drive(browser, report, check)


if __name__ == "__main__":
    main(*sys.argv[1:])
