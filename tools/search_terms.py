"""Add the glossary's terms to the search index, each leading to the section that teaches it."""

import json
import posixpath
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup

GLOSSARY = "nbs/guide/glossary.html"


def entries(site: Path, titles: dict[str, str]) -> Iterator[dict[str, str]]:
    """One for each term, and for each synonym in brackets after it."""
    glossary = BeautifulSoup((site / GLOSSARY).read_text(encoding="utf-8"), "html.parser")
    for term in glossary.select("main dt"):
        meaning = term.find_next_sibling("dd")
        links = meaning.select("a[href]:not([href*='://'], [role=doc-biblioref])")
        if not links:
            sys.exit(f"The glossary's entry for {term.text} must end with a link to its chapter.")
        href = posixpath.normpath(posixpath.join(posixpath.dirname(GLOSSARY), links[-1]["href"]))
        for source in meaning.select("annotation"):  # a formula's TeX
            source.decompose()
        for name in filter(None, map(str.strip, re.split(r"[(),;]", term.text))):
            # Search ranks a title that is the whole query first, and more so if the rest match.
            yield {
                "objectID": f"term:{name}",
                "href": href,
                "title": name[0].upper() + name[1:],
                "section": f"{term.text} · {titles.get(href.partition('#')[0], '')}",
                "text": " ".join(meaning.text.split()),
            }


def main(site: Path) -> None:
    path = site / "search.json"
    index = json.loads(path.read_text(encoding="utf-8"))
    index = [entry for entry in index if not entry["objectID"].startswith("term:")]
    titles = {entry["href"].partition("#")[0]: entry["title"] for entry in index}
    path.write_text(json.dumps([*entries(site, titles), *index]), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
