"""Fail on what Quarto lets pass: broken links, missing figures, and anything loaded from outside."""

import os
import re
import sys
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

LITERAL = ("pre", "code", "annotation", "script", "style")
RAW_MARKUP = re.compile(r"\?@[\w-]+|\[@\w+|\w+\?\)|\\[a-z]{3,}\b|\$\$|^#\|", re.MULTILINE)


class Page(HTMLParser):
    """A page's anchors, the addresses it names, its images without alt text, and its prose."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.ids: set[str | None] = set()
        self.addresses: set[tuple[str, str]] = set()
        self.undescribed: list[str] = []
        self.prose: list[str] = []
        self._literal = 0
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        self.ids.add(given.get("id"))
        self._literal += tag in LITERAL
        if address := given.get("href") or given.get("src"):
            self.addresses.add((tag, address))
            if tag == "img" and not given.get("alt"):
                self.undescribed.append(address)

    def handle_endtag(self, tag: str) -> None:
        self._literal -= tag in LITERAL

    def handle_data(self, data: str) -> None:
        if not self._literal:
            self.prose.append(data)


def faults(site: Path, path: Path, pages: dict[Path, Page]) -> Iterator[str]:
    page = pages[path]
    for tag, address in sorted(page.addresses):
        url = urlsplit(address)
        if url.scheme or url.netloc:
            if tag != "a" and url.scheme != "data":
                yield f"loads {address} from outside"
            continue
        base = site if url.path.startswith("/") else path.parent
        target = Path(os.path.normpath(base / unquote(url.path).lstrip("/"))) if url.path else path
        target = target / "index.html" if target.is_dir() else target
        if not target.is_file() or target.suffix in (".ipynb", ".qmd"):
            yield f"broken link to {address}"
        elif url.fragment and target in pages and unquote(url.fragment) not in pages[target].ids:
            yield f"no anchor for {address}"
    yield from (f"no alt text for {address[:80]}" for address in page.undescribed)
    yield from (f"raw markup: {raw}" for raw in RAW_MARKUP.findall("".join(page.prose)))


def main(site: Path) -> None:
    pages = {p: Page(p) for p in sorted(site.rglob("*.html")) if "site_libs" not in p.parts}
    found = [f"{p.relative_to(site)}: {fault}" for p in pages for fault in faults(site, p, pages)]
    if found or not pages:
        sys.exit("\n".join(found) or f"{site} has no pages")
    print(f"{len(pages)} pages, and no broken link")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
