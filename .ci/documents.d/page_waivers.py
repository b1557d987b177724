"""Accepts violations on the review page, and has the binary read the YAML that it gives."""

import json
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, expect

import projects
from page_review import Review

AWKWARD_REASON = 'yes: "Zoë" #142 \\ it\'s {fine} \u0085\u2028\ufffe 🙂'


def accept(form: Locator, reason: str, last_day: str = "") -> None:
    form.get_by_label("Reason").fill(reason)
    form.get_by_label("Last day").fill(last_day)
    form.get_by_role("button", name="Accept").click()


def audit_after_pasting(review: Review) -> dict[str, Any]:
    """Adds the downloaded YAML to the end of policy.yaml, and returns the JSON report."""
    with review.page.expect_download() as download:
        review.page.get_by_role("button", name="Download").click()
    yaml = Path(download.value.path()).read_text(encoding="utf-8")
    assert yaml == review.page.locator("#waivers pre").text_content()
    with (review.folder / "policy.yaml").open("a", encoding="utf-8") as policy:
        policy.write(yaml)
    return json.loads(projects.audit(review.binary, review.folder, "--format=json"))


def accepts_with_a_reason_and_a_date(review: Review) -> None:
    page, before = review.page, review.rows("violations").count()
    form = review.open("violations", "both.c")
    for reason, last_day in ("", ""), ("todo: ask", ""), ("Fine.", "2001-01-01"):
        accept(form, reason, last_day)
        expect(page.locator("#waivers")).to_be_hidden()
    accept(form, AWKWARD_REASON, "2999-12-31")
    expect(review.rows("violations").filter(has_text="both.c")).to_contain_text("drafted")
    withdrawn = review.open("violations", "linked.c")
    accept(withdrawn, "By mistake.")
    withdrawn.get_by_role("button", name="Withdraw").click()
    page.reload()
    expect(page.locator("#waivers pre")).to_contain_text("expires: 2999-12-31")
    report = audit_after_pasting(review)
    assert [(it["path"], it["reason"]) for it in report["waived"]] == [("src/net/both.c", AWKWARD_REASON)]
    assert len(report["violations"]) == before - 1

    # The next report drops the draft that is now in the policy, and adds to the list that is there.
    projects.audit(review.binary, review.folder, "--format=html", f"--output={review.report}")
    page.goto("about:blank")
    page.goto(review.report.as_uri())
    expect(page.locator("#waivers")).to_be_hidden()
    accept(review.open("violations", "[id] #1.c"), "It is ours.")
    report = audit_after_pasting(review)
    assert (len(report["waived"]), len(report["violations"])) == (2, before - 2)


def accepts_everything_into_a_new_policy(review: Review) -> None:
    before = review.rows("violations").count()
    review.page.get_by_text(f"Accept these {before} for one reason").click()
    accept(review.page.locator("#violations .below"), "Approved by Ada Example.")
    expect(review.page.locator("#waivers h2")).to_be_focused()
    report = audit_after_pasting(review)
    assert (report["violations"], len(report["waived"])) == ([], before)


def accepts_a_warning_and_keeps_the_own_license(review: Review) -> None:
    accept(review.open("violations", "other.c"), "It is used unchanged.")
    report = audit_after_pasting(review)
    assert (report["violations"], len(report["waived"])) == ([], 1)
