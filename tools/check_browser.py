"""Open the site and a study's report in Chromium at desktop and phone widths.

Screenshots go to out/screenshots.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import Browser, Route, sync_playwright

import ventbook as vb

ROOT = Path(__file__).resolve().parent.parent
SHOTS = ROOT / "out/screenshots"
WIDTHS = {"desktop": 1280, "phone": 375}
PHOTOGRAPHED = ("index", "03_failure", "10_interval", "report")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


class SilentHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


def visit(browser: Browser, home: str, paths: list[Path], device: str) -> Iterator[str]:
    page, seen = browser.new_page(viewport={"width": WIDTHS[device], "height": 900}), []

    def refuse(route: Route) -> None:
        seen.append(f"asks for {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(home), refuse)
    page.on("console", lambda message: message.type == "error" and seen.append(message.text))
    page.on("pageerror", lambda error: seen.append(str(error)))
    # A page that fits a phone fits a desktop, so only the phone sees them all.
    for path in (p for p in paths if device == "phone" or p.stem in PHOTOGRAPHED):
        page.goto(f"{home}/{path.as_posix()}")
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            seen.append("scrolls sideways")
        if page.evaluate(
            "[...document.images].some(image => image.complete && !image.naturalWidth)"
        ):
            seen.append("has a broken image")
        if page.locator("span.math").count():  # what Pandoc could not turn into MathML
            seen.append("shows raw TeX")
        if path.stem in PHOTOGRAPHED:
            page.screenshot(path=SHOTS / f"{path.stem}-{device}.png", full_page=True)
        yield from (f"{path} on a {device}: {fault}" for fault in seen)
        seen.clear()

    page.goto(f"{home}/_book/index.html")
    page.evaluate("window.quartoOpenSearch()")
    page.locator(".aa-Input:visible").first.press_sequentially("effective sample size")
    page.locator(".aa-Item", has_text="effective sample size").first.wait_for()
    page.screenshot(path=SHOTS / f"search-{device}.png")
    yield from (f"search on a {device}: {fault}" for fault in seen)


def main() -> None:
    chromium = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    )
    if not chromium:
        sys.exit("Install Chromium, or set CHROMIUM to a browser's path.")
    vb.study(out=ROOT / "out/browsed", patients=300)
    pages = [
        p.relative_to(ROOT)
        for p in sorted(ROOT.glob("_book/**/*.html"))
        if "site_libs" not in p.parts
    ]
    pages.append(Path("out/browsed/report.html"))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SilentHandler, directory=ROOT)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        home = f"http://127.0.0.1:{server.server_port}"
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
            found = [fault for device in WIDTHS for fault in visit(browser, home, pages, device)]
        server.shutdown()
    if found:
        sys.exit("\n".join(found))
    print(f"{len(pages)} pages open cleanly, and search works")


if __name__ == "__main__":
    main()
