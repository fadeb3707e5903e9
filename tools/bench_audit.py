"""Time the estimators beside SCOPE-RL's, and the audit on small and very large tables."""

import multiprocessing
import sys
import tempfile
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import Row, row, save, timed
from pyarrow import Table
from pyarrow.csv import write_csv
from threadpoolctl import threadpool_limits

import ventbook as vb
from ventbook.data.table import Decisions, decisions
from ventbook.estimators.bootstrap import bootstrap
from ventbook.estimators.importance import importance_estimates
from ventbook.simulation.clinicians import best_rule, blend, usual_care
from ventbook.simulation.wards import Ward


def median_seconds(*jobs: Callable[[], object]) -> list[float]:
    """The jobs take turns, so that a slow spell of the machine falls on all alike."""
    turns = [[timeit.repeat(job, number=1, repeat=3) for job in jobs] for _ in range(9)]
    return np.median(turns, axis=(0, 2)).tolist()


WRITE_COHORT = """
import sys, ventbook as vb
from ventbook.simulation.clinicians import best_rule, blend, usual_care
from ventbook.data.table import decisions
data = decisions(vb.simulate(int(sys.argv[1])).filter(regex="^(?!behavior)"))
policy = blend(usual_care, best_rule, 0.1)(data.states, data.previous_action)
columns = {f"policy_{k}": p for k, p in enumerate(policy.T)}
data.source.iloc[data.rows].assign(**columns).to_parquet(sys.argv[2], index=False)
"""


def default_audits() -> list[Row]:
    """The whole command on a table without probabilities, then on ten times the patients."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cohort.parquet")
        command = [Path(sys.executable).with_name("ventbook"), "audit", path]
        timed([sys.executable, "-c", WRITE_COHORT, "7281", path])
        seconds, peak = timed(command, cpu=True)
        alone, held = timed([*command, "--behavior-model", "xgboost"], cpu=True)
        timed([sys.executable, "-c", WRITE_COHORT, "72810", path])
        longer, higher = timed(command, cpu=True)
    case, beside = "Default audit of 7,281 patients, probabilities estimated", "XGBoost alone takes"
    more = "Ten times the patients"
    return [
        row(f"{case}: time", seconds, "CPU s", "under 45", f"{beside} {alone:.0f} s"),
        row(f"{case}: peak memory", peak, "GB", "under 1.5", f"{beside} {held:.1f} GB"),
        row(f"{more}: time", longer / seconds, "x", "12 or less", f"{longer:.0f} CPU s"),
        row(f"{more}: peak memory", higher / peak, "x", "12 or less", f"{higher:.1f} GB"),
    ]


def ten_policies() -> list[Row]:
    """`compare`, with its nudges and baselines, beside one audit of the first policy."""
    command, rows = Path(sys.executable).with_name("ventbook"), []
    cohorts = {
        "33 features": vb.simulate(7281),
        "7 features": Ward("indication", 5).cohort(7281, 0),
    }
    for name, table in cohorts.items():
        table = table.filter(regex="^(?!behavior|meta)")
        signs = [table[column] for column in table.columns[-5:]]
        for k, sign in enumerate(signs * 2):
            table[f"meta_wish{k}"] = np.where(sign > sign.median(), k % 5, (k + 1 + k // 5) % 5)
        policies = [f"--policy=p{k}=meta_wish{k}" for k in range(10)]
        with tempfile.TemporaryDirectory() as folder:
            table.to_parquet(path := Path(folder, "cohort.parquet"))
            one = timed([command, "audit", path, "--col", "policy_action=meta_wish0"], cpu=True)[0]
            ten = timed([command, "compare", path, *policies], cpu=True)[0]
        case = f"Ten policies compared, 7,281 patients with {name}"
        rows.append(
            row(case, ten / one, "x one audit", "2.5 or less", f"{ten:.0f} CPU s against {one:.0f}")
        )
    return rows


def small_cohort() -> tuple[Decisions, pd.DataFrame]:
    """1,457 episodes with both policies' probabilities: checked, and as a table without features."""
    cohort = decisions(vb.simulate(1457))
    data = cohort.with_policy(
        blend(usual_care, best_rule, 0.1)(cohort.states, cohort.previous_action)
    )
    names = ("episode", "step", "action", "reward")
    table = pd.DataFrame({name: getattr(data, name) for name in names})
    for who in ("behavior", "policy"):  # full distributions, the larger of the two forms
        table[[f"{who}_{k}" for k in range(5)]] = getattr(data, who)
    return data, table


def write_large(folder: str) -> None:
    table = small_cohort()[1]
    copies = range(-(-10_000_000 // len(table)))
    large = pd.concat(table.assign(episode=table["episode"] + 1457 * k) for k in copies)
    large.to_parquet(Path(folder, "large.parquet"), index=False)
    write_csv(Table.from_pandas(large, preserve_index=False), Path(folder, "large.csv"))


def large_audits() -> list[Row]:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, since a child's peak memory is never below its parent's.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(write_large, folder).result()
        for kind in ("parquet", "csv"):
            path = Path(folder, f"large.{kind}")
            seconds, peak = timed([Path(sys.executable).with_name("ventbook"), "audit", path])
            read = timed(
                [sys.executable, "-c", f"import pandas, sys; pandas.read_{kind}(sys.argv[1])", path]
            )
            case = f"Audit of 10 million decisions from {kind}"
            quick = f"pandas only reads it in {read[0]:.1f} s"
            lean = f"reading it takes {read[1]:.1f} GB"
            rows += [
                row(f"{case}: time", seconds, "s", "under 60", quick),
                row(f"{case}: peak memory", peak, "GB", "under 4", lean),
            ]
    return rows


def beside_scope_rl() -> list[Row]:
    from scope_peer import PEERS, padded  # late, since its memory would count toward the other runs

    data, table = small_cohort()
    inputs, rng = padded(data), np.random.default_rng(0)
    counts, terms = rng.random((8, 1457)), rng.random((1457, 4 + 2 * data.lengths.max()))
    with threadpool_limits(1):
        ours, theirs, product, draws = median_seconds(
            lambda: (importance_estimates(data), bootstrap(data)),
            lambda: [
                peer.estimate_interval(**inputs, n_bootstrap_samples=1000, random_state=0)
                for peer in PEERS.values()
            ],
            lambda: [counts @ terms for _ in range(125)],
            lambda: rng.integers(1457, size=(125, 1457)),
        )
    beside = (
        f"{1000 * ours:.1f} ms against SCOPE-RL 0.2.1's {1000 * theirs:.0f} ms, on one core. Our "
        "resamples are 125 draws, each turned 8 ways; the bare draws and matrix product take "
        f"{1000 * (draws + product):.1f} ms"
    )
    [seconds] = median_seconds(lambda: vb.audit(table))
    alone = f"SCOPE-RL's four intervals alone take {theirs:.2f} s"
    case = "Four estimates with 1,000 resamples, 1,457 episodes"
    return [
        row(case, theirs / ours, "x faster", "15 or more", beside),
        row("Audit of 1,457 episodes, probabilities given", seconds, "s", "under 0.3", alone),
    ]


if __name__ == "__main__":
    save("audit", default_audits() + ten_policies() + large_audits() + beside_scope_rl())
