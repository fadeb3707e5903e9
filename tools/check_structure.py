"""Check that the notebooks, the exported package, the book's contents and its results agree."""

import ast
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

import ventbook

ROOT = Path(__file__).resolve().parent.parent
CHAPTERS = sorted(ROOT.glob("nbs/[0-9]*.ipynb"))
LAYERS = [
    "cli",
    "workflows",
    "report",
    "shaping kernel qlearning",
    "verdict",
    "policies estimators ess",
    "behavior learners",
    "simulation hospital",
    "data",
    "core",
]
# Users call a saved policy themselves, so its warnings cannot be worded on their way up.
UPWARD = {("ventbook/shaping/policy.py", "ventbook.report.site")}


def cells(path: Path) -> list[dict]:
    found = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return [cell | {"source": "".join(cell["source"])} for cell in found]


def code(path: Path) -> str:
    return "\n".join(cell["source"] for cell in cells(path) if cell["cell_type"] == "code")


def modules(root: Path) -> dict[str, str]:
    files = (path for path in root.glob("ventbook/**/*.py") if path.name != "_modidx.py")
    return {path.relative_to(root).as_posix(): path.read_text(encoding="utf-8") for path in files}


def stale_exports() -> Iterator[str]:
    """Export afresh elsewhere, so that edited and orphaned modules both show."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "nbs", Path(folder, "nbs"))
        shutil.copy(ROOT / "settings.ini", folder)
        subprocess.run([Path(sys.executable).with_name("nbdev_export")], cwd=folder, check=True)
        fresh, ours = modules(Path(folder)), modules(ROOT)
    for name in sorted({*fresh, *ours}):
        if fresh.get(name) != ours.get(name):
            yield f"{name} differs from its notebook. Edit the notebook, and run: make export"


def upward_imports() -> Iterator[str]:
    """Imports run only downward through the layers, and only commands print."""
    depth = {package: k for k, layer in enumerate(LAYERS) for package in layer.split()}
    for name, source in modules(ROOT).items():
        if name.count("/") < 2:
            continue  # __init__ stands above every layer
        package = name.split("/")[1]
        for node in ast.walk(ast.parse(source)):
            imported = []
            if isinstance(node, ast.Import):
                imported = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                stem = "." * node.level + (node.module or "")
                imported = [resolve_name(stem, f"ventbook.{package}")]
            elif isinstance(node, ast.Name) and node.id == "print" and package != "cli":
                yield f"{name} prints, which only a command may"
            for module in (m for m in imported if m.startswith("ventbook.")):
                above = depth.get(module.split(".")[1], -1) < depth[package]
                if above and (name, module) not in UPWARD:
                    yield f"{name} imports {module}, which lies above it"


def unused_exports() -> Iterator[str]:
    """A definition must be named somewhere else: in code, in prose or in the reference."""
    pages = [cell["source"] for path in ROOT.glob("nbs/**/*.ipynb") for cell in cells(path)]
    scripts = [
        path.read_text(encoding="utf-8")
        for path in (*ROOT.glob("tools/*.py"), *ROOT.glob("support/*.py"))
    ]
    text = "\n".join(pages + scripts)
    for module, source in modules(ROOT).items():
        listed = re.search(r"__all__ = (\[.*?\])", source, re.DOTALL)
        for name in ast.literal_eval(listed[1]) if listed else []:
            if len(re.findall(rf"\b{name}\b", text)) < 2:
                yield f"{module} exports {name}, which nothing uses or documents"


def book_gaps() -> Iterator[str]:
    contents = (ROOT / "_quarto.yml").read_text(encoding="utf-8")
    for name in ventbook.__all__:
        if f"reference/{name}.qmd" not in contents:
            yield f"vb.{name} is missing from the reference in _quarto.yml"
    # Quarto numbers the chapters in the order listed, and the prose names them by number.
    for number, name in enumerate(re.findall(r"- nbs/(\w+\.ipynb)", contents), start=1):
        if not name.startswith(f"{number:02}_"):
            yield f"{name} is listed as chapter {number} in _quarto.yml"
    pages = [*CHAPTERS, *ROOT.glob("nbs/guide/*.ipynb")]
    labels = [label for path in pages for label in re.findall(r"#\| label: (\S+)", code(path))]
    yield from (f"{label} labels two figures" for label in set(labels) if labels.count(label) > 1)
    for path in pages:
        if path.stem != "examples" and path.relative_to(ROOT).as_posix() not in contents:
            yield f"{path.name} is not listed in _quarto.yml"
        for cell in cells(path):
            drawn = any("image/png" in output.get("data", {}) for output in cell.get("outputs", []))
            described = all(
                f"#| {key}" in cell["source"] for key in ("label: fig-", "fig-cap", "fig-alt")
            )
            if drawn != described:
                yield f"{path.name}: a figure lacks its label, caption, alt text or stored image"
            if re.search(
                r"/(home|root|tmp|work|Users)/\w", "" if drawn else str(cell.get("outputs"))
            ):
                yield f"{path.name}: a stored output shows a path on someone's machine"


def untraced_results() -> Iterator[str]:
    """A stored result must say what made it, and a commit that ends in "+" does not."""
    for path in sorted(ROOT.glob("nbs/results/*.json")):
        saved = json.loads(path.read_text(encoding="utf-8"))
        if not re.fullmatch(r"[0-9a-f]{7,}", saved.get("commit") or ""):
            yield f"{path.name} was not made by committed code. Commit, and run it again"
        if not saved.get("settings"):
            yield f"{path.name} does not give its settings"


if __name__ == "__main__":
    checks = stale_exports, upward_imports, unused_exports, book_gaps, untraced_results
    faults = [fault for check in checks for fault in check()]
    sys.exit("\n".join(faults) or None)
