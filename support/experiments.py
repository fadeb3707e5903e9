"""Record an experiment's result with what made it, recall it, and find the open data."""

import json
import os
import platform
import subprocess
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from ventbook.core.files import PathLike, plain, to_json, write_text
from ventbook.core.versions import versions

ROOT = Path(__file__).resolve().parent.parent
_Size = TypeVar("_Size")


def sized(full: _Size, snapshot: _Size) -> _Size:
    """A size of an experiment. In a snapshot, `tools/experiments.py` swaps in the smaller."""
    return full


def hardware() -> str:
    """The processor and its number of cores."""
    name = platform.processor() or platform.machine()
    with suppress(OSError, StopIteration), open("/proc/cpuinfo") as info:
        name = next(line for line in info if "model name" in line).partition(":")[2].strip()
    return f"{name}, {os.cpu_count()} cores"


def commit() -> str | None:
    """The checkout's commit, ending in "+" if its code has been edited since. None without git."""
    if not (ROOT / ".git").exists():
        return None

    def git(*words: str) -> str:
        return subprocess.check_output(["git", "-C", ROOT, *words], text=True).strip()

    with suppress(OSError, subprocess.CalledProcessError):  # no reason to lose a long run
        edited = git("status", "--porcelain", "--", "ventbook", "support", "tools", "nbs/checks")
        return git("rev-parse", "--short=7", "HEAD") + "+" * bool(edited)
    return None


def rounded(value: Any) -> Any:
    """JSON data, with its numbers to six digits."""
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return float(f"{value:.6g}") if isinstance(value, float) else value


def record(path: PathLike, results: Any, *, settings: Mapping[str, Any], seed: int) -> None:
    """Save an experiment's results to six digits. A data frame becomes a list of rows."""
    about = {"settings": settings, "seed": seed, "versions": versions(), "hardware": hardware()}
    saved = {"format": 1, "commit": commit(), **about, "results": rounded(plain(results))}
    write_text(path, to_json(saved, indent=None))


def recall(path: PathLike) -> dict[str, Any]:
    """Read back what `record` saved: `results`, `commit`, `settings`, `seed` and the like."""
    return dict(json.loads(Path(path).read_text(encoding="utf-8")))


def open_data(name: str) -> Path | None:
    """The folder of one open data set, or None with a warning if it is absent."""
    default = ROOT.parent / "shared" / "data"
    folder = Path(os.environ.get("VENTBOOK_DATA", default)) / name
    if folder.is_dir():
        return folder
    message = f"The open data set {name} is absent; set VENTBOOK_DATA to the folder that holds it."
    if os.environ.get("VENTBOOK_REQUIRE_DATA"):
        raise FileNotFoundError(message)
    warnings.warn(f"SKIPPED. {message}", stacklevel=2)
    return None
