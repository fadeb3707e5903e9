"""Time the actor-critic trainer beside d3rlpy's and the machine's limit.

    python tools/bench_shaping.py          # on the CPU; also times `ventbook shape` whole
    python tools/bench_shaping.py --gpu    # needs only numpy, pandas, pyarrow, scikit-learn and torch

Run it from the checkout. Nothing need be installed from it: set PYTHONPATH=. instead.
"""

import argparse
import contextlib
import io
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch

from support.experiments import record
from ventbook.data.features import Encoder
from ventbook.data.table import decisions
from ventbook.shaping.population import Population
from ventbook.shaping.runs import Experience, Settings
from ventbook.shaping.sweep import grid, population_size
from ventbook.shaping.update import best_update
from ventbook.shaping.workers import Workers
from ventbook.simulation.simulator import simulate

RESULTS = Path(__file__).resolve().parent.parent / "nbs/results"
FULL = Settings(warm_up=0)  # the steps after the warm-up, which are 98% of a run
TOTAL = Settings().total
GPU_TARGET = "under 20 min on an H100; aim for 7"
Row = tuple[str, float | None, str, str | None, str | None]


def rate(work: Callable[[int], object], steps: int) -> float:
    """Steps a second: the best of three timings, after a short one that is not counted."""
    work(5)
    timings = []
    for _ in range(3):
        start = time.perf_counter()
        work(steps)
        timings.append(time.perf_counter() - start)
    return steps / min(timings)


def sweep_minutes(rates: dict[str, float]) -> float:
    return sum(TOTAL / rates[run.divergence.name] for run in grid()) / 60


def trainer_rate(data: Experience, name: str, device: str, steps: int) -> float:
    """Run-steps a second, in a population as large as the sweep makes it on this device."""
    pool = Workers(device)
    runs = [run for run in grid() if run.divergence.name == name]
    runs.sort(key=lambda run: (run.fold, run.repeat))
    runs = runs[: population_size(data, FULL, pool.on_gpu, pool.threads)]
    population = Population(runs, [data] * 5, FULL, device=device)

    def work(steps: int) -> None:
        population.advance(steps)
        if pool.on_gpu:
            torch.cuda.synchronize()

    return len(runs) * rate(work, steps)


def machine() -> tuple[float, float]:
    """The best operations a second in a large product, and bytes a second moved in memory."""
    square, (first, second) = torch.rand(2048, 2048), torch.rand(2, 100_000_000)
    products = (partial(torch.mm, square, square), partial(np.dot, square.numpy(), square.numpy()))
    flops = 2 * 2048**3 * max(rate(lambda n, f=f: [f() for _ in range(n)], 3) for f in products)
    return flops, 3 * first.nbytes * rate(lambda n: [first.add_(second) for _ in range(n)], 3)


def step_cost(data: Experience, name: str) -> tuple[float, float]:
    """The operations that one run's step needs, and the fewest bytes that it could move."""
    layers = [a * b for a, b in pairwise([data.x.shape[1], *FULL.hidden, len(data.log_behavior.T)])]
    forward = 2 * sum(layers)
    learning = 3 * forward - 2 * layers[0]  # forward, gradient, and back to all but the input
    rows = FULL.batch * (1 + FULL.critics) * (forward + learning)
    episodes = FULL.batch * data.lengths.mean() * learning * (name == "ess")
    # Weights, two moments and the critics' targets, each read once and written once.
    return rows + episodes, 2 * 4 * sum(layers) * (3 + 4 * FULL.critics)


def d3rlpy_rate(data: Experience) -> float:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        import d3rlpy

        dataset = d3rlpy.dataset.MDPDataset(data.x, data.action, data.reward, 1 - data.goes_on)
        encoder = d3rlpy.models.VectorEncoderFactory(list(FULL.hidden))
        sac = d3rlpy.algos.DiscreteSACConfig(
            batch_size=FULL.batch,
            n_critics=FULL.critics,
            actor_encoder_factory=encoder,
            critic_encoder_factory=encoder,
        ).create("cpu:0")
        sac.build_with_dataset(dataset)

    def work(steps: int) -> None:
        for _ in range(steps):
            sac.update(dataset.sample_transition_batch(FULL.batch))

    return rate(work, 80)


def whole_command() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command = [sys.executable, "-c", "from ventbook.cli.main import main; main()"]
        subprocess.run([*command, "shape", "--out", folder], check=True, capture_output=True)
        seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9
    case = "ventbook shape, 7,281 patients"
    return [
        (case, seconds, "s", "under 180 s", None),
        (f"{case}: peak memory", peak, "GB", None, None),
    ]


def on_cpu(data: Experience) -> list[Row]:
    rows, rates = whole_command(), {}
    (flops, traffic), peer = machine(), d3rlpy_rate(data)
    for name, title in ("kl", "KL"), ("ess", "ESS divergence"):
        rates[name] = trainer_rate(data, name, "cpu", 100)
        others = f"d3rlpy's discrete SAC: {peer:.0f}" if name == "kl" else None
        operations, moved = step_cost(data, name)
        limits = flops / operations, traffic / moved
        limit = (
            f"{operations / 1e6:.0f} MFLOP a step at {flops / 1e9:.0f} GFLOP/s allow {limits[0]:,.0f}; "
            f"{moved / 1e6:.0f} MB at {traffic / 1e9:.0f} GB/s allow {limits[1]:,.0f}"
        )
        case = f"Stacked actor-critics, {title}"
        rows += [
            (case, rates[name], "run-steps/s", None, others),
            (f"{case}: the machine's limit", min(limits), "run-steps/s", None, limit),
        ]
    hours = sweep_minutes(rates) / 60
    return [
        *rows,
        ("The paper's sweep on this CPU, scaled up from these rates", hours, "h", None, None),
        ("The paper's sweep on a GPU (run with --gpu)", None, "min", GPU_TARGET, None),
    ]


def on_gpu(data: Experience) -> list[Row]:
    rates = {name: trainer_rate(data, name, "cuda", 2000) for name in ("kl", "ess")}
    minutes = sweep_minutes(rates)
    where = f"{torch.cuda.get_device_name()}, {best_update('cuda').__name__}"
    return [
        *(
            (f"Stacked actor-critics, {name}, {where}", r, "run-steps/s", None, None)
            for name, r in rates.items()
        ),
        (
            "The paper's sweep on this GPU, scaled up from these rates",
            minutes,
            "min",
            GPU_TARGET,
            None,
        ),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu", action="store_true", help="time the CUDA path")
    gpu = parser.parse_args().gpu
    if gpu and not torch.cuda.is_available():
        parser.error("torch finds no CUDA device here.")
    cohort = decisions(simulate(5825))  # the size of a training fold
    rows = (on_gpu if gpu else on_cpu)(Experience.of(cohort, Encoder.fit(cohort)(cohort)))
    keys = ("case", "measured", "unit", "target", "baseline")
    results = [dict(zip(keys, row, strict=True)) for row in rows]
    settings: dict[str, Any] = {"command": "python tools/bench_shaping.py" + " --gpu" * gpu}
    record(
        RESULTS / ("shaping_gpu.json" if gpu else "bench_shaping.json"),
        results,
        settings=settings,
        seed=0,
    )
    for case, measured, unit, _, baseline in rows:
        amount = "not measured" if measured is None else f"{measured:,.2f} {unit}"
        print(f"{case}: {amount}", f"({baseline})" if baseline else "")


if __name__ == "__main__":
    main()
