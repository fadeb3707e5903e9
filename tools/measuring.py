"""What the benchmark scripts share: timing a command, and recording rows for the book."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from support.experiments import record

RESULTS = Path(__file__).resolve().parent.parent / "nbs/results"
Row = dict[str, Any]


def row(
    case: str, measured: float, unit: str, target: str | None = None, baseline: str | None = None
) -> Row:
    print(f"{case}: {measured:.3g} {unit}. {baseline or ''}", flush=True)
    return {
        "case": case,
        "measured": measured,
        "unit": unit,
        "target": target,
        "baseline": baseline,
    }


def timed(
    command: Sequence[str | Path], *, cpu: bool = False, env: Mapping[str, str] | None = None
) -> tuple[float, float]:
    """A command's seconds, on the clock or of processor time, and its peak memory in GB."""
    start = time.perf_counter()
    process = subprocess.Popen(
        command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    seconds = usage.ru_utime + usage.ru_stime if cpu else time.perf_counter() - start
    return seconds, usage.ru_maxrss * 1024 / 1e9


def save(name: str, rows: list[Row]) -> None:
    settings = {"command": f"python tools/bench_{name}.py"}
    record(RESULTS / f"bench_{name}.json", rows, settings=settings, seed=0)
