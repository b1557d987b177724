"""What the review page must show."""

import re
import subprocess

from playwright.sync_api import expect

import page_projects
import projects
from page_review import Review

# The texts whose contrast with what lies behind them is below WCAG's 4.5.
FAINT_TEXTS = """() => {
  const luminance = (color) => {
    const channels = color.match(/[\\d.]+/g).slice(0, 3).map((value) => value / 255);
    const [red, green, blue] = channels.map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const behind = (element) => {
    const color = getComputedStyle(element).backgroundColor;
    return color === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : color;
  };
  const hasText = (element) => [...element.childNodes].some((node) => node.data?.trim());
  const texts = [...document.body.querySelectorAll("*")].filter((it) => it.checkVisibility() && hasText(it));
  const contrast = (element) => luminance(getComputedStyle(element).color) / luminance(behind(element));
  return texts.filter((it) => Math.max(contrast(it), 1 / contrast(it)) < 4.5).map((it) => it.textContent);
}"""
OUTSIDE_THE_SCREEN = """() => [...document.querySelectorAll("header *, main *")]
  .filter((it) => it.checkVisibility() && it.getBoundingClientRect().right > innerWidth)
  .map((it) => it.outerHTML.slice(0, 80))"""


def open_everything(review: Review) -> None:
    review.page.evaluate("document.querySelectorAll('.opener').forEach((opener) => opener.click())")
    review.page.get_by_label("Reason", exact=True).first.fill("Approved by Ada Example.")
    review.page.keyboard.press("Enter")
    review.filter("findings", "Licence", "is not", "ISC")
    review.page.locator("#findings .facet", has_text="Licence").click()


def shows_altered_terms_as_blocked(review: Review) -> None:
    expect(review.page.locator("#verdict strong")).to_have_text("FAIL")
    review.page.locator("#charts").get_by_role("link", name="altered terms").click()
    expect(review.rows("packages")).to_have_text(re.compile(r"^deny.*tweaked@1.0.0.*MIT, with altered terms"))
    expect(review.rows("findings").filter(has_text="tweaked/LICENSE").locator(".badge")).to_have_text("deny")
    rider = review.rows("obligations").filter(has_text="MIT, altered")
    expect(rider.locator(".rider")).to_contain_text("must not be used in any product that is sold")
    expect(review.rows("obligations").filter(has_text="is sold")).to_have_count(1)


def works_by_keyboard(review: Review) -> None:
    page, keyboard = review.page, review.page.keyboard
    for key in "Tab", "Tab", "Enter", "Tab", "Tab", "Tab", "Enter":
        keyboard.press(key)
    wanted = page.get_by_role("button", name="Rule is license-modified", exact=True)
    for _ in range(page.locator("#violations .value button").count()):
        if wanted.evaluate("(button) => button === document.activeElement"):
            break
        keyboard.press("Tab")
    keyboard.press("Space")
    expect(wanted).to_be_focused()
    keyboard.press("Escape")
    expect(page.locator("#violations .facet", has_text="Rule")).to_be_focused()
    page.locator("#violations .opener").press("Space")
    expect(page.locator("#violations .diff ins")).to_contain_text("any product that is sold")
    expect(page.locator("#violations pre").first).to_contain_text("Bo Example")


def sorts(review: Review) -> None:
    names = review.column("packages", "Package").locator(".path")
    unsorted = names.all_inner_texts()
    assert unsorted != sorted(unsorted)
    for is_descending in False, True:
        review.page.locator("#packages th").get_by_role("button", name="Package").click()
        expect(names).to_have_text(sorted(unsorted, reverse=is_descending))


def explains_unverified_hashes(review: Review) -> None:
    expect(review.open("packages", "basket@")).to_contain_text(re.compile("files were read.*Run licit fetch"))
    expect(review.open("packages", "remote@")).to_contain_text(re.compile("no bytes to hash.*Run licit fetch"))
    fragment = review.open("packages", "range@")
    expect(fragment).to_contain_text("outside a lockfile")
    expect(fragment).not_to_contain_text("licit fetch")
    expect(review.page.locator("#coverage .unverified")).to_contain_text("Run licit fetch")
    expect(review.page.locator("#unchecked")).to_contain_text("remote@1.0.0")


def is_usable_on_a_phone(review: Review) -> None:
    review.page.set_viewport_size({"width": 390, "height": 844})
    open_everything(review)
    assert review.page.evaluate(OUTSIDE_THE_SCREEN) == []
    assert review.page.evaluate("document.documentElement.scrollWidth") == 390
    problem = review.column("violations", "Problem and place").first.bounding_box()
    assert problem and problem["width"] > 300


def has_enough_contrast(review: Review) -> None:
    open_everything(review)
    for scheme in "light", "dark":
        review.page.emulate_media(color_scheme=scheme)
        assert review.page.evaluate(FAINT_TEXTS) == [], scheme


def names_project_commit_and_date(review: Review) -> None:
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=review.folder, text=True)
    expect(review.page.locator("h1")).to_have_text("workshop")
    expect(review.page.locator("#origin span")).to_have_text(
        [f"Work tree at commit {commit[:12]}", "Audited on 2023-11-14"]
    )


def gives_obligations_of_terms_as_found(review: Review) -> None:
    rows = review.rows("obligations")
    linked = "GPL-2.0-only WITH Classpath-exception-2.0"
    present = {"MIT", "MPL-2.0", "Motosoto", "LicenseRef-ours", "GPL-3.0-only", linked}
    assert set(review.column("obligations", "Licence").all_text_contents()) == present
    expect(rows.filter(has_text=linked)).to_contain_text("Exception: Independent modules may be linked")
    expect(rows.filter(has_text=linked)).not_to_contain_text("the whole work")
    expect(rows.filter(has_text="GPL-3.0-only")).to_contain_text("the whole work")
    expect(rows.filter(has_text="Motosoto")).to_contain_text(re.compile("No summary.*category.*Offer the source"))
    expect(rows.filter(has_text="LicenseRef-ours")).to_contain_text("not known")
    expect(review.open("obligations", "Motosoto").locator("pre")).to_contain_text("MOTOSOTO OPEN SOURCE LICENSE")


def filters_with_is_and_is_not(review: Review) -> None:
    places, findings = review.column("findings", "Place"), review.page.locator("#findings")
    review.filter("findings", "Licence", "is not", "MIT")
    # What is under MIT and another licence stays.
    expect(places.filter(has_text="src/net/")).to_have_text(["src/net/both.c:1"])
    review.filter("findings", "Ships", "is", "no")
    expect(places).to_have_text(["tools/check.c:1"])
    findings.get_by_role("button", name="Clear all").click()
    review.filter("findings", "Folder", "is", "src/")
    review.filter("findings", "Folder", "is not", "src/net/")
    expect(places).to_have_count(3)
    review.filter("findings", "Category", "is not", "weak-copyleft")
    expect(places.filter(has_text="linked.c")).to_have_count(0)
    findings.get_by_role("button", name="Remove the filter: Category is not").click()
    expect(places).to_have_count(3)

    review.filter("packages", "Folder", "is not", "api/")
    expect(review.column("packages", "Package")).to_have_text(["nail@1.0.0", "saw@1.0.0", "vice@1.0.0"])
    review.filter("violations", "Category", "is", "strong-copyleft")
    expect(review.rows("violations")).to_contain_text(["tools/check.c:1 · does not ship"])


def keeps_the_view_in_the_address(review: Review) -> None:
    page, rows = review.page, review.rows("findings")
    at_first = rows.all_text_contents()
    review.filter("findings", "Folder", "is", "src/")
    page.get_by_role("searchbox", name="Search findings").press_sequentially("net/")
    review.open("findings", "both.c")
    page.get_by_role("navigation").get_by_role("link", name="Packages").click()

    sent = page.context.new_page()
    sent.goto(page.url)
    expect(sent.locator("#packages h2")).to_be_in_viewport()
    assert sent.locator("#findings").inner_text() == page.locator("#findings").inner_text()
    expect(sent.get_by_role("searchbox", name="Search findings")).to_have_value("net/")
    expect(sent.locator("#findings .detail")).to_have_count(1)
    sent.goto(page.url.replace("#packages", "#obligations"))
    expect(sent.locator("#obligations h2")).to_be_in_viewport()
    sent.close()

    page.go_back()
    page.go_back()
    expect(page.get_by_role("searchbox", name="Search findings")).to_have_value("")
    expect(page.locator("#findings .chip")).to_have_text(["Folder is src/"])
    expect(rows).to_have_count(5)
    page.go_back()
    expect(rows).to_have_text(at_first)
    expect(page.locator("#findings .chip")).to_have_count(0)
    page.go_forward()
    expect(rows).to_have_count(5)

    page.goto(page.url.split("#")[0] + "#gone%?findings.sort=None&findings.rows=-1&findings.open=%&other.x=1")
    expect(rows).to_have_text(at_first)


def shows_every_chain_in_one_row(review: Review) -> None:
    expect(review.rows("packages").filter(has_text="nail@")).to_have_count(1)
    chains = review.open("packages", "nail@").locator(".chains")
    expect(chains.locator("b")).to_have_text(["api/package-lock.json", "web/package-lock.json"])
    expect(chains.first.locator(".chain")).to_have_text(["The project asks for it directly."])
    ways = [["saw", "nail"], ["vice", "nail"], ["saw", "vice", "nail"]]
    expect(chains.last.locator(".chain")).to_have_text([" → ".join(f"{it}@1.0.0" for it in way) for way in ways])

    floor = review.open("packages", "floor@")
    floor.get_by_role("button", name="Show 95 more").click()
    assert len(set(floor.locator(".chain").all_text_contents())) == 100
    expect(floor).to_contain_text("there are more. Each starts at one of: left-0@1.0.0, right-0@1.0.0.")


def shows_layers(review: Review) -> None:
    review.filter("packages", "Layer", "is not", page_projects.layer_name("base"))
    expect(review.rows("packages")).to_have_count(1)
    expect(review.open("packages", "top@")).to_contain_text(page_projects.layer_name("top"))


def shows_markup_as_text(review: Review) -> None:
    page = review.page
    expect(page.locator("h1")).to_have_text("ünï #1 </script>")
    expect(page.locator("#findings")).to_contain_text(projects.MARKUP_NAME)
    for opener in page.locator(".opener").all():
        opener.click()
    expect(page.locator("img")).to_have_count(0)
    expect(page).to_have_title("Licence audit: ünï #1 </script>")
    assert "\u202e" not in page.locator("main").inner_text()


def draws_only_what_is_asked_for(review: Review) -> None:
    findings, rows = review.page.locator("#findings"), review.rows("findings")
    expect(findings.get_by_role("status")).to_have_text(f"25 of {page_projects.MANY:,}")
    first = rows.first.element_handle()
    for shown in 125, 225:
        findings.get_by_role("button", name="Show more").click()
        expect(rows).to_have_count(shown)
    assert first.evaluate("(row) => row.isConnected"), "the earlier rows were drawn again"
    expect(rows.nth(125).locator(".opener")).to_be_focused()
    findings.locator(".facet", has_text="Folder").click()
    expect(findings.locator(".value")).to_have_count(12)
    findings.get_by_role("searchbox", name="Search findings").fill("part-6999/")
    expect(rows).to_have_count(10)
