"""Mend the search index: add the glossary's terms, and take the TeX out of formulas."""

import json
import posixpath
import re
import sys
from collections.abc import Iterator
from functools import cache
from html import escape
from pathlib import Path

from bs4 import BeautifulSoup

GLOSSARY = "nbs/guide/glossary.html"


def entries(site: Path, titles: dict[str, str]) -> Iterator[dict[str, str]]:
    """One for each term and each of its synonyms, leading to the section that teaches it."""
    glossary = BeautifulSoup((site / GLOSSARY).read_text(encoding="utf-8"), "html.parser")
    for term in glossary.select("main dt"):
        meaning = term.find_next_sibling("dd")
        links = meaning.select("a[href]:not([href*='://'], [role=doc-biblioref])")
        if not links:
            sys.exit(f"The glossary's entry for {term.text} must end with a link to its chapter.")
        href = posixpath.normpath(posixpath.join(posixpath.dirname(GLOSSARY), links[-1]["href"]))
        for source in meaning.select("annotation"):  # a formula's TeX
            source.decompose()
        names = [*filter(None, map(str.strip, re.split(r"[(),;]", term.text)))]
        for name in names:
            title = name[0].upper() + name[1:]
            # Search ranks a title that is the whole query first, and more so if the rest match.
            yield {
                "objectID": f"term:{name}",
                "href": href,
                "title": title,
                "section": f"{title} · {titles.get(href.partition('#')[0], '')}",
                "text": " ".join(meaning.text.split()) if name == names[0] else "",
            }


@cache
def formulas(page: Path) -> list[tuple[str, str]]:
    """Each formula as Quarto indexes it, with its TeX after it, and without. The longest first."""
    sources = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser").select("annotation")
    pairs = {(tex.parent.text, tex.parent.text.removesuffix(tex.text)) for tex in sources}
    return sorted(pairs, key=lambda pair: -len(pair[0]))


def main(site: Path) -> None:
    path = site / "search.json"
    index = json.loads(path.read_text(encoding="utf-8"))
    index = [entry for entry in index if not entry["objectID"].startswith("term:")]
    for entry in index:
        for indexed, shown in formulas(site / entry["href"].partition("#")[0]):
            entry["text"] = entry["text"].replace(escape(indexed, False), escape(shown, False))
    titles = {entry["href"].partition("#")[0]: entry["title"] for entry in index}
    path.write_text(json.dumps([*entries(site, titles), *index]), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
