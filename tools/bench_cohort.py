"""Time the cohort builder on the MIMIC-IV and eICU demos, repeated many times, and the imputer."""

import argparse
import json
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import duckdb
from scaled_demos import READ, scale

from support.experiments import open_data, record

RESULTS = Path(__file__).resolve().parent.parent / "nbs/results/bench_cohort.json"
SOURCES = {  # each demo's folder, its name, its decisions, and the copies to time
    "mimic": ("mimic-iv-demo", "MIMIC-IV", 113, (10, 100)),
    # Of its 790 decisions, 13 precede the unit's admission, and so the made-up heart rates.
    "eicu": ("eicu-demo", "eICU", 777, (8, 80)),
}


def scan(folder: Path) -> int:
    """The baseline: DuckDB only counts the rows of the same files."""
    db, query = duckdb.connect(), f"SELECT count(*) FROM {READ.format('?')}"
    return sum(db.execute(query, [str(p)]).fetchall()[0][0] for p in folder.rglob("*.csv.gz"))


def measure(job: str, folder: Path) -> dict[str, float]:
    """Run one job in this process. Imports and made-up input are not timed."""
    import numpy as np
    from sklearn.impute import KNNImputer

    from ventbook.data.table import FEATURES
    from ventbook.hospital.impute import impute
    from ventbook.simulation.simulator import simulate
    from ventbook.workflows.cohort import load_cohort

    if job in ("impute", "sklearn"):
        features = list(FEATURES)
        holes = load_cohort(folder, impute=False)[features].isna().to_numpy()
        table = simulate(8_000, seed=0).head(78_000).copy()
        assert len(table) == 78_000
        # Each simulated row loses the features that one of the demo's rows lacks.
        picked = np.random.default_rng(0).integers(len(holes), size=len(table))
        table[features] = table[features].mask(holes[picked])
    start, cpu_start = time.perf_counter(), time.process_time()
    if job == "scan":
        rows = scan(folder)
    elif job == "extract":
        rows = len(load_cohort(folder, impute=False))
    elif job == "impute":
        rows = len(impute(table))
    else:
        block = table[features].head(10_000)
        rows = len(KNNImputer().fit_transform((block - block.mean()) / block.std()))
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu_start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9  # Linux counts KiB
    return {"seconds": seconds, "cpu": cpu, "gb": peak, "rows": rows}


def apart(job: str, folder: Path) -> dict[str, float]:
    """Measure a job in a process of its own, so that the peak memory is that job's."""
    command = [sys.executable, __file__, "--job", job, "--work", str(folder)]
    result = dict(json.loads(subprocess.check_output(command)))
    print(job, folder.name, result, flush=True)
    return result


def line(
    case: str, measured: float, unit: str, target: str | None = None, baseline: str | None = None
) -> dict[str, object]:
    return dict(case=case, measured=measured, unit=unit, target=target, baseline=baseline)


def extraction(layout: str, work: Path) -> Iterator[dict[str, object]]:
    folder_name, name, decisions, sizes = SOURCES[layout]
    demo = open_data(folder_name) or sys.exit(f"This benchmark needs the {name} demo.")
    seconds = []
    for copies in sizes:
        folder = work / f"{layout}-x{copies}"
        # In a process of its own, since a child's peak memory is never below its parent's.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(scale, layout, demo, folder, copies).result()
        # A shared machine's speed drifts, so the baseline is the mean of a run before and after.
        before, ours, after = (apart(job, folder) for job in ("scan", "extract", "scan"))
        bare = {key: (before[key] + after[key]) / 2 for key in before}
        assert ours["rows"] == decisions * copies, "every copy must give the demo's decisions"
        seconds.append(ours["seconds"])
        if copies < max(sizes):
            continue
        case = f"{name} demo x{copies} ({bare['rows'] / 1e6:.0f} million rows)"
        baseline = f"DuckDB, as it comes, counts the rows of the same csv.gz files in {bare['seconds']:.1f} s"
        yield line(f"{case}: time", ours["seconds"], "s", None, baseline)
        ratio = ours["seconds"] / bare["seconds"]
        yield line(f"{case}: against a bare scan", ratio, "x", "2 or less")
        # Processor time is less disturbed than the clock by other work on the machine.
        baseline = f"{ours['cpu']:.1f} s against {bare['cpu']:.1f} s"
        ratio = ours["cpu"] / bare["cpu"]
        yield line(f"{case}: the same, in processor time", ratio, "x", None, baseline)
        baseline = f"bare scan {bare['gb']:.1f} GB"
        yield line(f"{case}: peak memory", ours["gb"], "GB", "under 4", baseline)
    growth = seconds[1] / seconds[0]
    yield line(f"{name}, time for 10 times the rows", growth, "x", "linear: 10 or less")


def imputation() -> dict[str, object]:
    ours, peer = (apart(job, open_data("mimic-iv-demo")) for job in ("impute", "sklearn"))
    baseline = f"scikit-learn's KNNImputer: {peer['seconds']:.1f} s for one block of 10,000 rows"
    return line("Imputing 78,000 rows", ours["seconds"], "s", "under 60", baseline)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--work", type=Path, help="keep the repeated demos here (4 GB), and reuse them"
    )
    parser.add_argument("--job", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.job:
        print(json.dumps(measure(options.job, options.work)))
        return
    with tempfile.TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        rows = [*extraction("mimic", work), *extraction("eicu", work), imputation()]
    settings = {"command": "python tools/bench_cohort.py", "load_average": os.getloadavg()[1]}
    record(RESULTS, rows, settings=settings, seed=0)


if __name__ == "__main__":
    main()
