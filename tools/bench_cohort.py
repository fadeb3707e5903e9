"""Time the cohort builder on the MIMIC-IV demo repeated 10 and 100 times, and the imputer."""

import argparse
import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb

from ventbook.core.experiments import open_data, record

RESULTS = Path(__file__).resolve().parent.parent / "nbs/results/bench_cohort.json"
TABLES = [
    *(f"hosp/{name}.csv.gz" for name in ("patients", "admissions", "diagnoses_icd", "labevents")),
    *(f"icu/{name}.csv.gz" for name in ("icustays", "chartevents", "inputevents", "outputevents")),
]
IDS = {"subject_id", "hadm_id", "stay_id", "specimen_id"}
READ = """read_csv($path, quote = '"', escape = '"', all_varchar = true)"""
DEMO_CHART_ROWS, FULL_CHART_ROWS = 668_862, 433_000_000


def repeat_demo(demo: Path, folder: Path, copies: int) -> None:
    """Write the demo `copies` times over, each copy with patients of its own."""
    db = duckdb.connect(config={"threads": 1})
    for name in TABLES:
        path = folder / name
        if path.exists():
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        db.execute(f"CREATE OR REPLACE TABLE demo AS FROM {READ}", {"path": str(demo / name)})
        ids = IDS.intersection(db.table("demo").columns)
        part, draft = folder / "part.csv", folder / "draft.gz"
        with gzip.open(draft, "wb", compresslevel=6) as archive:
            for copy in range(copies):
                shifted = ", ".join(f"{c}::BIGINT + {copy * 10**8} AS {c}" for c in ids)
                rows = db.sql(f"SELECT * REPLACE ({shifted}) FROM demo")
                rows.write_csv(str(part), header=copy == 0)
                archive.write(part.read_bytes())
        part.unlink()
        draft.rename(path)


def scan(folder: Path) -> int:
    """The baseline: DuckDB only counts the rows of the same files."""
    db = duckdb.connect()
    query = f"SELECT count(*) FROM {READ}"
    return sum(db.execute(query, {"path": str(folder / t)}).fetchall()[0][0] for t in TABLES)


def measure(job: str, folder: Path) -> dict[str, float]:
    """Run one job in this process. Imports and made-up input are not timed."""
    import numpy as np
    from sklearn.impute import KNNImputer

    from ventbook.data.table import FEATURES
    from ventbook.hospital.cohort import load_cohort
    from ventbook.hospital.impute import impute
    from ventbook.simulation.simulator import simulate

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


def compare(demo: Path, work: Path) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []

    def add(
        case: str, measured: float, unit: str, target: str | None, baseline: str | None
    ) -> None:
        row = {"case": case, "measured": measured, "unit": unit}
        rows.append({**row, "target": target, "baseline": baseline})

    seconds = {}
    for copies in (10, 100):
        folder = work / f"x{copies}"
        repeat_demo(demo, folder, copies)
        # A shared machine's speed drifts, so the baseline is the mean of a run before and after.
        before, ours, after = (apart(job, folder) for job in ("scan", "extract", "scan"))
        bare = {name: (before[name] + after[name]) / 2 for name in before}
        assert ours["rows"] == 113 * copies, "every copy must give the demo's decisions"
        seconds[copies] = ours["seconds"]
        case = f"Cohort, demo x{copies} ({DEMO_CHART_ROWS * copies / 1e6:.1f} million chart rows)"
        baseline = f"DuckDB counts the rows of the same csv.gz files in {bare['seconds']:.1f} s"
        add(f"{case}: time", ours["seconds"], "s", None, baseline)
        add(
            f"{case}: against a bare scan",
            ours["seconds"] / bare["seconds"],
            "x",
            "2 or less",
            None,
        )
        # Processor time is less disturbed than the clock by other work on the machine.
        baseline = f"{ours['cpu']:.1f} s against {bare['cpu']:.1f} s"
        add(f"{case}: the same, in processor time", ours["cpu"] / bare["cpu"], "x", None, baseline)
        add(f"{case}: peak memory", ours["gb"], "GB", "under 4", f"bare scan {bare['gb']:.1f} GB")
    growth = seconds[100] / seconds[10]
    add("Cohort, time for 10 times the rows", growth, "x", "linear: 10 or less", None)
    minutes = seconds[100] * FULL_CHART_ROWS / (100 * DEMO_CHART_ROWS) / 60
    add("Cohort, projected to 433 million chart rows (not run)", minutes, "min", None, None)
    ours, peer = apart("impute", demo), apart("sklearn", demo)
    baseline = f"scikit-learn's KNNImputer: {peer['seconds']:.1f} s for one block of 10,000 rows"
    add("Imputing 78,000 rows", ours["seconds"], "s", "under 60", baseline)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--work", type=Path, help="keep the repeated demo here (0.6 GB), and reuse it"
    )
    parser.add_argument("--job", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.job:
        print(json.dumps(measure(options.job, options.work)))
        return
    demo = open_data("mimic-iv-demo") or sys.exit("This benchmark needs the MIMIC-IV demo.")
    with tempfile.TemporaryDirectory() as scratch:
        rows = compare(demo, options.work or Path(scratch))
    settings = {"command": "python tools/bench_cohort.py", "load_average": os.getloadavg()[1]}
    record(RESULTS, rows, settings=settings, seed=0)


if __name__ == "__main__":
    main()
