"""An open review page, and the steps that a reviewer takes on it."""

from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Locator, Page


@dataclass
class Review:
    page: Page
    binary: str
    folder: Path
    report: Path

    def rows(self, table: str) -> Locator:
        return self.page.locator(f"#{table} tbody tr:not(.detail)")

    def column(self, table: str, title: str) -> Locator:
        return self.page.locator(f"#{table} td[data-title='{title}']")

    def open(self, table: str, words: str) -> Locator:
        """Opens the one row that has these words, and returns what it opens to."""
        row = self.rows(table).filter(has_text=words)
        row.locator(".opener").click()
        return row.locator("+ .detail")

    def filter(self, table: str, facet: str, relation: str, value: str) -> None:
        section = self.page.locator(f"#{table}")
        section.locator(".facet", has_text=facet).click()
        section.get_by_role("button", name=f"{facet} {relation} {value}", exact=True).click()
        self.page.keyboard.press("Escape")
