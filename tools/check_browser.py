"""Read the site and a study's report in Chromium, as on a phone and on a desktop.

Screenshots go to out/screenshots.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from bs4 import BeautifulSoup
from playwright.sync_api import Browser, Error, Page, Route, expect, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
SITE = ROOT / "_book"
SHOTS = ROOT / "out/screenshots"
PHONE = 375
WIDTHS = {"desktop": 1280, "phone": PHONE}
PHOTOGRAPHED = ("index", "05_q_learning", "11_interval", "audit", "cli-audit", "report")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
FIRST_HITS = {
    "effective sample size": "/nbs/06_",
    "propensity score": "/nbs/07_",
    "positivity": "/nbs/13_",
    "Bellman equation": "/nbs/05_",
    "incremental intervention": "/nbs/12_",
    "driving pressure": "/nbs/02_",
    "vb.audit": "/reference/audit.html",
    "ventbook audit": "/reference/cli-audit.html",
}

# Resolves to a list of faults, once the fonts have arrived and the page has settled.
PAGE_FAULTS = r"""async () => {
  await document.fonts.ready;
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  const box = (element) => element.getBoundingClientRect();
  const formulas = shown("math"), root = document.documentElement;
  const isStacked = ({ children: [top, bottom] }) => box(top).bottom <= box(bottom).top + 1;
  const faults = {
    "scrolls sideways": root.scrollWidth > root.clientWidth,
    "cuts off a table of two columns": shown("table.pairs").some((e) => box(e).right > root.clientWidth),
    "has a broken image": [...document.images].some((i) => i.complete && !i.naturalWidth),
    // span.math is what Pandoc could not turn into MathML.
    "shows raw TeX": shown("span.math, merror").length || shown("annotation").some((e) => box(e).width),
    "has a formula of no size": formulas.some((e) => box(e).width < 2 || box(e).height < 2),
    "has a fraction that is not stacked": !shown("mfrac").every(isStacked),
    "has a formula cut off on the left": shown(".scrolls > math").some(
      (e) => box(e.firstElementChild).left < box(e.parentNode).left - 1),
    "lacks its math font": formulas.length && ![...document.fonts].some(
      (font) => font.family.includes("Math") && font.status === "loaded"),
  };
  return Object.keys(faults).filter((name) => faults[name]);
}"""


class SilentHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


@contextmanager
def served() -> Iterator[str]:
    """The repository's address. The site lies in a folder under it, as it does once published."""
    SHOTS.mkdir(parents=True, exist_ok=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SilentHandler, directory=ROOT)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def example_report() -> Path:
    """Run the reference's example of a study, which is too slow to run in its notebook as well."""
    page = BeautifulSoup((SITE / "reference/study.html").read_bytes(), "html.parser")
    shutil.rmtree(folder := ROOT / "out/browsed", ignore_errors=True)
    folder.mkdir(parents=True)
    with chdir(folder):
        exec(page.select_one("#example pre.python").text, {})
    return folder / "study/report.html"


def search(page: Page, site: str, device: str) -> Iterator[str]:
    page.goto(f"{site}/index.html")
    page.evaluate("window.quartoOpenSearch()")
    for query, wanted in FIRST_HITS.items():
        page.locator(".aa-Input:visible").first.fill(query)
        first = page.locator(".aa-Item a").first
        expect(first).to_have_attribute("href", re.compile(f"q={query}"))
        if wanted not in (found := first.get_attribute("href")):
            yield f"a search for {query} leads first to {found}"
    page.screenshot(path=SHOTS / f"search-{device}.png")
    if re.search(r"\\(frac|sum|hat)\b", (SITE / "search.json").read_text(encoding="utf-8")):
        yield "the search index holds raw TeX"


def open_the_menu(page: Page, site: str) -> None:
    page.goto(f"{site}/nbs/02_ventilation.html")
    page.locator(".quarto-btn-toggle").first.tap()
    menu = page.locator("#quarto-sidebar.show")
    assert menu.bounding_box()["width"] <= PHONE, "the menu is wider than the phone"
    group = menu.get_by_role("button", name="Look it up")
    group.press("Enter")
    expect(menu.get_by_role("link", name="What is in the JSON?")).to_be_visible()


def tap_a_figure(page: Page, site: str) -> None:
    page.goto(f"{site}/nbs/02_ventilation.html")
    page.locator("main figure img").first.tap()
    dialog = page.locator("dialog.enlarged")
    assert dialog.locator("img").bounding_box()["width"] > 2 * PHONE, "the figure is not enlarged"
    page.screenshot(path=SHOTS / "enlarged-phone.png")
    before, touch = dialog.evaluate("e => e.scrollLeft"), page.context.new_cdp_session(page)
    for kind, x in [("Start", 300), *(("Move", x) for x in range(275, 125, -25)), ("End", 150)]:
        swipe = {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": 450}]}
        touch.send("Input.dispatchTouchEvent", swipe)
        page.wait_for_timeout(100)  # slowly, or the next tap would only stop the figure's glide
    assert dialog.evaluate("e => e.scrollLeft") > before + 50, "the figure does not pan"
    dialog.get_by_role("button", name="Close").tap()
    expect(dialog).to_have_count(0)


def open_an_answer(page: Page, site: str) -> None:
    page.goto(f"{site}/nbs/02_ventilation.html")
    answer = page.locator(".callout-tip:has(.callout-collapse)").first
    expect(answer.locator(".callout-body")).to_be_hidden()
    heading = answer.locator("xpath=preceding::h2[1]")
    heading.click(position={"x": 2, "y": 10})  # Tab starts from here
    for _ in range(20):  # past any link in the question
        page.keyboard.press("Tab")
        if answer.locator(":focus").count():
            break
    page.keyboard.press("Enter")
    expect(answer.locator(".callout-body")).to_be_visible()


def visit(browser: Browser, home: str, paths: list[Path], device: str) -> Iterator[str]:
    size, phone = {"width": WIDTHS[device], "height": 900}, device == "phone"
    page, seen = browser.new_page(viewport=size, has_touch=phone), []

    def refuse(route: Route) -> None:
        seen.append(f"asks for {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(home), refuse)
    page.on("console", lambda message: message.type == "error" and seen.append(message.text))
    page.on("pageerror", lambda error: seen.append(str(error)))
    # A page that fits a phone fits a desktop, so only the phone sees them all.
    for path in (p.relative_to(ROOT) for p in paths if phone or p.stem in PHOTOGRAPHED):
        page.goto(f"{home}/{path.as_posix()}")
        seen += page.evaluate(PAGE_FAULTS)
        if path.stem in PHOTOGRAPHED:
            name = "-".join([*path.with_suffix("").parts[1:], device])
            page.screenshot(path=SHOTS / f"{name}.png", full_page=True)
        yield from (f"{path} on a {device}: {fault}" for fault in seen)
        seen.clear()

    site = f"{home}/_book"
    seen += search(page, site, device)
    for act in (tap_a_figure, open_the_menu) if phone else (open_an_answer,):
        try:
            act(page, site)
        except (AssertionError, Error) as error:
            seen.append(f"cannot {act.__name__.replace('_', ' ')}: {error}")
    yield from (f"on a {device}: {fault}" for fault in seen)


def main() -> None:
    chromium = os.getenv("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        sys.exit("Install chromium, or set CHROMIUM to its path.")
    pages = [p for p in sorted(SITE.rglob("*.html")) if "site_libs" not in p.parts]
    with served() as home, sync_playwright() as playwright:
        pages.append(example_report())
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        found = [fault for device in WIDTHS for fault in visit(browser, home, pages, device)]
    if found:
        sys.exit("\n".join(found))
    print(f"{len(pages)} pages open cleanly in Chromium, and search, taps and keys work")


if __name__ == "__main__":
    main()
