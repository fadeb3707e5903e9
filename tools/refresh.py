"""Run notebooks and store their outputs, which are what the site shows."""

import argparse
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).resolve().parent.parent


def is_slow(cell: nbformat.NotebookNode) -> bool:
    return cell.cell_type == "code" and "#| slow" in cell.source.splitlines()


def refresh(path: Path, slow: bool) -> None:
    """Execute one notebook in its own folder, skipping slow cells unless asked."""
    start, notebook = time.perf_counter(), nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        if is_slow(cell) and not slow:
            cell.metadata["tags"] = ["skip-execution"]
    resources = {"metadata": {"path": str(path.parent)}}
    quiet = ["--log-level=ERROR"]
    NotebookClient(
        notebook, timeout=None, record_timing=False, resources=resources, extra_arguments=quiet
    ).execute()
    nbformat.write(notebook, path)
    subprocess.run([Path(sys.executable).with_name("nbdev_clean"), "--fname", path], check=True)
    print(f"{path.name}: {time.perf_counter() - start:.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: every page of the book")
    parser.add_argument("--slow", action="store_true", help="run the slow cells too")
    options = parser.parse_args()
    pages = sorted([*ROOT.glob("nbs/[0-9]*.ipynb"), *ROOT.glob("nbs/guide/*.ipynb")])
    paths = options.notebooks or [*pages, ROOT / "nbs/index.ipynb"]
    os.environ.pop("MPLBACKEND", None)  # under any but the kernel's own, no figure is stored
    if len(paths) > 1:  # one thread a page, or they would fight over the cores
        os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with ProcessPoolExecutor() as pool:
        runs = {path: pool.submit(refresh, path, options.slow) for path in paths}
    if failed := [
        f"{path.name}: {run.exception()}" for path, run in runs.items() if run.exception()
    ]:
        sys.exit("\n".join(failed))


if __name__ == "__main__":
    main()
