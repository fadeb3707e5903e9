"""Time the estimators beside SCOPE-RL's, and the audit on small and very large tables."""

import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import Row, row, save, timed
from pyarrow import Table
from pyarrow.csv import write_csv
from threadpoolctl import threadpool_limits

import ventbook as vb
from ventbook.data.table import decisions
from ventbook.estimators.bootstrap import bootstrap
from ventbook.estimators.importance import importance_estimates
from ventbook.simulation.clinicians import best_rule, blend, usual_care
from ventbook.simulation.wards import Ward


def median_seconds(work: Callable[[], object]) -> float:
    return float(np.median(timeit.repeat(work, number=1, repeat=9)))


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
        row(f"{case}: time", seconds, "CPU s", "under 40", f"{beside} {alone:.0f} s"),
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


def main() -> None:
    rows = default_audits() + ten_policies()
    cohort = decisions(vb.simulate(1457))
    data = cohort.with_policy(
        blend(usual_care, best_rule, 0.1)(cohort.states, cohort.previous_action)
    )
    names = ("episode", "step", "action", "reward")
    table = pd.DataFrame({name: getattr(data, name) for name in names})
    for who in ("behavior", "policy"):  # full distributions, the larger of the two forms
        table[[f"{who}_{k}" for k in range(5)]] = getattr(data, who)

    with tempfile.TemporaryDirectory() as folder:
        copies = range(-(-10_000_000 // len(table)))
        large = pd.concat(table.assign(episode=table["episode"] + 1457 * k) for k in copies)
        large.to_parquet(Path(folder, "large.parquet"), index=False)
        write_csv(Table.from_pandas(large, preserve_index=False), Path(folder, "large.csv"))
        del large
        for kind in ("parquet", "csv"):
            path = Path(folder, f"large.{kind}")
            seconds, peak = timed([Path(sys.executable).with_name("ventbook"), "audit", path])
            read = timed(
                [sys.executable, "-c", f"import pandas, sys; pandas.read_{kind}(sys.argv[1])", path]
            )
            case = f"Audit of 10 million decisions from {kind}"
            rows.append(
                row(
                    f"{case}: time",
                    seconds,
                    "s",
                    "under 60",
                    f"pandas only reads it in {read[0]:.1f} s",
                )
            )
            rows.append(
                row(
                    f"{case}: peak memory",
                    peak,
                    "GB",
                    "under 4",
                    f"reading it takes {read[1]:.1f} GB",
                )
            )

    from scope_peer import PEERS, padded  # late, since its memory would count toward the runs above

    inputs = padded(data)
    with threadpool_limits(1):
        ours = median_seconds(lambda: (importance_estimates(data), bootstrap(data)))
        theirs = median_seconds(
            lambda: [
                peer.estimate_interval(**inputs, n_bootstrap_samples=1000, random_state=0)
                for peer in PEERS.values()
            ]
        )
    baseline = f"{1000 * ours:.1f} ms against SCOPE-RL 0.2.1's {1000 * theirs:.0f} ms, on one core"
    rows.append(
        row(
            "Four estimates with 1,000 resamples, 1,457 episodes",
            theirs / ours,
            "x faster",
            "8 or more",
            baseline,
        )
    )
    seconds = median_seconds(lambda: vb.audit(table))
    rows.append(
        row(
            "Audit of 1,457 episodes, probabilities given",
            seconds,
            "s",
            "under 0.3",
            f"SCOPE-RL's four intervals alone take {theirs:.2f} s",
        )
    )
    save("audit", rows)


if __name__ == "__main__":
    main()
