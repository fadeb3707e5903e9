"""Write reference/: a page for each public name and command, and an index of them.

quartodoc describes the names and Typer the commands. The examples come from a notebook, so that
they are tested.
"""

import ast
import inspect
import json
import logging
import re
import shutil
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import typer
from griffe import GriffeLoader, Parser
from quartodoc import MdRenderer, get_object
from quartodoc.parsers import get_parser_defaults
from typer.cli import get_docs_for_click

import ventbook as vb
from ventbook.cli.main import _app

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "nbs/guide/examples.ipynb"
COMMANDS: dict[str, Any] = typer.main.get_command(_app).commands
TITLES = {f"vb.{name}": name for name in vb.__all__} | {
    f"ventbook {name}": f"cli-{name}" for name in COMMANDS
}
SLOW_NOTE = re.compile(r"#\| slow\n#.*\n")  # which says what runs the cell instead
SHARED = re.compile(r"As in `(\w+)`\.")
FOLDED = "<details><summary>What it prints</summary>\n\n{}\n\n</details>"
PLAIN = "---\nfrom: markdown-smart\n---"  # or --flag would get a dash, and "value" curled quotes
LOADER = GriffeLoader(docstring_parser=Parser.numpy, docstring_options=get_parser_defaults("numpy"))
RENDERER = MdRenderer(display_name="name", table_style="description-list")  # no table fits a phone
Cell = dict[str, Any]


@cache
def described(thing: Any) -> Any:
    """quartodoc's reading of a function or a class, from the module that defines it."""
    return get_object(f"{thing.__module__}:{thing.__qualname__}", loader=LOADER)


def entries(found: Any) -> dict[str, Any]:
    sections = (s for s in found.docstring.parsed if s.kind.value.endswith("parameters"))
    return {entry.name.lstrip("*"): entry for section in sections for entry in section.value}


def python_parts(thing: Any, level: str = "##") -> Iterator[str]:
    """All of a docstring but its opening, then its result's attributes or its methods."""
    found = described(thing)
    own = entries(found)
    for entry in own.values():
        while shared := SHARED.match(entry.description):
            theirs = entries(described(getattr(vb, shared[1])))[entry.name]
            entry.description = theirs.description + entry.description[shared.end() :]
    for name, taken in inspect.signature(thing).parameters.items() if own else ():
        if name != "self" and name not in own:
            sys.exit(f"The docstring of {thing.__name__} needs an entry for {name}.")
        if name in own:  # names that share an entry would all get the first one's type
            own[name].annotation = found.parameters[name].annotation
        if name in own and taken.default is not taken.empty and not callable(taken.default):
            # Its value, and not the name of a constant.
            own[name].default = found.parameters[name].default = repr(taken.default)
    if own:
        yield RENDERER.signature(found)
    for section in found.docstring.parsed[1:]:
        if section.kind.value == "functions":  # NumPy's "Methods"
            for method in (getattr(thing, entry.name) for entry in section.value):
                yield from (f"{level} {method.__name__}", opening(method))
                yield from python_parts(method, level + "#")
        elif section.kind.value == "returns":  # ours are prose, not lists of types
            prose = re.search(r"Returns\n-+\n(.*?)(\n\n|$)", inspect.getdoc(thing), re.DOTALL)
            yield from (f"{level} Returns", prose[1])
        elif section.kind.value == "text":
            yield section.value
        else:
            for entry in section.value if section.kind.value == "attributes" else ():
                if inspect.isfunction(getattr(thing, entry.name, None)):
                    entry.name, entry.annotation = f"{entry.name}()", None
            yield f"{level} {section.kind.value.capitalize()}"
            yield RENDERER.render(section)
    result = getattr(thing, "__annotations__", {}).get("return")
    if getattr(result, "__module__", "").startswith("ventbook."):
        yield from (f"{level} Returns", f"`{result.__name__}`: {opening(result)}")
        yield from python_parts(result, level + "#")


def opening(thing: Any) -> str:
    """A docstring, up to its first heading."""
    return re.split(r"\n.+\n-{3,}\n", inspect.getdoc(thing))[0].strip()


def example(cells: list[Cell]) -> Iterator[str]:
    """Prose, code and stored output. Calls of `run` are shown as the commands that they run."""
    yield "## Example"
    for cell in cells:
        if cell["cell_type"] == "markdown":
            yield cell["source"]
            continue
        calls = [node for node in ast.walk(ast.parse(cell["source"])) if isinstance(node, ast.Call)]
        commands = [call.args[0].value for call in calls if ast.unparse(call.func) == "run"]
        code = "\n".join(commands) or SLOW_NOTE.sub("", cell["source"])
        yield f"```{'sh' if commands else 'python'}\n{code}\n```"
        if printed := "".join("".join(output["text"]) for output in cell["outputs"]):
            block = f"```text\n{printed.rstrip()}\n```"
            yield FOLDED.format(block) if printed.count("\n") > 4 else block


def subject(title: str) -> Any:
    """The function or class behind a page."""
    name = title.replace(".", " ").split()[1]
    return getattr(vb, name) if title.startswith("vb.") else COMMANDS[name].callback


def page(title: str, cells: list[Cell]) -> Iterator[str]:
    yield from (PLAIN, f"# {title} {{.unnumbered}}", opening(subject(title)))
    yield cells[0]["source"].partition("\n")[2].strip()
    yield from example(cells[1:])
    if title.startswith("vb."):
        yield "## Usage" if subject(title) is not vb.InputError else ""
        yield from python_parts(subject(title))
    else:
        command = COMMANDS[title.split()[1]]
        docs = get_docs_for_click(obj=command, ctx=typer.Context(command), call_prefix="ventbook")
        yield re.sub(r"(?m)^\*\*(\w+)\*\*:$", r"## \1", docs[docs.index("**Usage**") :])


def index(first: str, titles: list[str]) -> Iterator[str]:
    yield first.replace("\n", " {.unnumbered}\n", 1)
    for heading, prefix in (("In Python", "vb."), ("Commands", "ventbook ")):
        yield f"## {heading}"
        for title in (title for title in titles if title.startswith(prefix)):
            summary = opening(subject(title)).partition("\n\n")[0]
            yield f"[`{title}`]({TITLES[title]}.qmd)\n: {summary}"


def main() -> None:
    logging.getLogger("griffe").setLevel(logging.ERROR)  # it asks for the types of **keywords
    first, *cells = json.loads(EXAMPLES.read_text(encoding="utf-8"))["cells"]
    examples: dict[str, list[Cell]] = {}
    for cell in cells:
        source = cell["source"] = "".join(cell["source"])
        if source.startswith("## "):
            examples[source.splitlines()[0][3:]] = []
        if examples and not source.startswith("#| hide"):
            [*examples.values()][-1].append(cell)
    if odd := set(examples) ^ set(TITLES):
        sys.exit(f"{EXAMPLES.name} and the public interface differ in {sorted(odd)}.")
    pages = {TITLES[title]: page(title, own) for title, own in examples.items()}
    pages["index"] = index("".join(first["source"]), list(examples))
    shutil.rmtree(ROOT / "reference", ignore_errors=True)
    (ROOT / "reference").mkdir()
    for name, parts in pages.items():
        (ROOT / f"reference/{name}.qmd").write_text("\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
