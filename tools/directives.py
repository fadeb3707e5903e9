"""A Quarto filter that makes a page of a notebook."""

import ast
import json
import re
import sys

DROPPED_CELL = re.compile(r"#\| (hide|default_exp)\b")
DROPPED_LINE = re.compile(r"#\| (exporti?( [\w.]+)?|slow)$")
CAPTION = re.compile(r"(#\| fig-(?:cap|alt): )([^\"'].*)")
UNTITLED_ANSWER = re.compile(r'(::: \{\.callout-tip collapse="true")\}\n(?!\s*## )')


def quoted(line: str) -> str:
    """Options are YAML, in which a caption's colon would start a new key."""
    return CAPTION.sub(lambda found: found[1] + json.dumps(found[2], ensure_ascii=False), line)


def only_imports(code: str) -> bool:
    """Whether a cell holds imports, and besides them only bare calls such as `use_style()`."""
    try:
        lines = [ast.unparse(statement) for statement in ast.parse(code).body]
    except SyntaxError:  # one of IPython's magics
        return False
    rest = [line for line in lines if not line.startswith(("import ", "from "))]
    return rest != lines and all(re.fullmatch(r"\w+\(\)", line) for line in rest)


def fold_title(code: str) -> str | None:
    """What to call a cell that starts folded. The code that a chapter teaches stays open."""
    if "#| code-fold" in code:
        return None  # it decides for itself
    exported = re.search(r"^#\| exporti?\b", code, re.MULTILINE)
    if only_imports(code):
        return "The library's imports" if exported else "The examples' imports"
    if exported:
        return None
    if "#| label: fig-" in code:
        return "Plotting code"
    return "The long experiment" if "#| slow\n" in code else None


def main() -> None:
    notebook = json.load(sys.stdin)
    notebook["cells"] = [
        c for c in notebook["cells"] if not any(map(DROPPED_CELL.match, c["source"]))
    ]
    for cell in notebook["cells"]:
        # For any HTML output Quarto loads jQuery from the web. As raw Markdown it does not.
        for shown in (output.get("data", {}) for output in cell.get("outputs", [])):
            if html := "".join(shown.pop("text/html", [])):
                shown["text/markdown"] = [f"```{{=html}}\n{html}\n```\n"]
        text = UNTITLED_ANSWER.sub(r'\1 title="Answer"}\n', "".join(cell["source"]))
        if cell["cell_type"] == "code" and (title := fold_title(text)):
            summary = "" if "#| code-summary" in text else f"#| code-summary: {title}\n"
            text = f"#| code-fold: true\n{summary}{text}"
        lines = text.splitlines(keepends=True)
        cell["source"] = [quoted(line) for line in lines if not DROPPED_LINE.match(line)]
    json.dump(notebook, sys.stdout)


if __name__ == "__main__":
    main()
