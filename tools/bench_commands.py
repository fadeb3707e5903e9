"""Time whole commands as a user runs them, start-up included."""

import os
import sys
import tempfile
from pathlib import Path

from measuring import Row, row, save, timed

VENTBOOK = Path(sys.executable).with_name("ventbook")


def python(code: str) -> float:
    return timed([sys.executable, "-c", code])[0]


def quick_study() -> list[Row]:
    """What `make study` runs, beside its own processor time on one thread."""
    with tempfile.TemporaryDirectory() as folder:
        study = [VENTBOOK, "study", "--out", Path(folder, "study")]
        seconds, peak = timed(study)
        work, _ = timed(study, cpu=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
    case, cores = "Quick study of 7,281 simulated patients", os.cpu_count() or 1
    floor = f"on one thread it takes {work:.0f} CPU s, so {cores} cores need {work / cores:.0f} s"
    return [
        row(f"{case}: time", seconds, "s", "under 180", floor),
        row(f"{case}: peak memory", peak, "GB", "under 2"),
    ]


def main() -> None:
    helps = min(timed([VENTBOOK, "--help"])[0] for _ in range(3))
    rows = [
        row(
            "ventbook --help",
            helps,
            "s",
            "under 1",
            f"importing pandas takes {python('import pandas'):.2f} s",
        )
    ]
    with tempfile.TemporaryDirectory() as folder:
        cohort = Path(folder, "cohort.parquet")
        seconds, _ = timed([VENTBOOK, "simulate", "--patients", "100000", "--out", cohort])
        copy = python(
            f"import pandas; pandas.read_parquet({str(cohort)!r}).to_parquet({str(cohort)!r})"
        )
        rows.append(
            row(
                "Simulating and saving 100,000 patients",
                seconds,
                "s",
                "under 10",
                f"pandas copies that file in {copy:.1f} s",
            )
        )
    rows += quick_study()
    seconds, _ = timed([VENTBOOK, "behavior"])
    rows.append(row("Behavior comparison, quick (24 fits)", seconds, "s", "under 120"))
    save("commands", rows)


if __name__ == "__main__":
    main()
