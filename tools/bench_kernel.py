"""Time one kernel evaluation, and the metric for a million rows, each in a fresh process."""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from measuring import row, save

from ventbook import kernel_value
from ventbook.kernel import reward
from ventbook.kernel.domains import draw
from ventbook.kernel.metric import local_metric
from ventbook.kernel.network import forward
from ventbook.kernel.table import prepare

ROWS, MILLION, LOOPED = 40_000, 1_000_000, 500


def evaluation(dimensions: int) -> list[float]:
    """Seconds for `kernel_value`, both model fits included."""
    table = draw("absolute error", ROWS, dimensions=dimensions)
    start = time.perf_counter()
    kernel_value(table)
    return [time.perf_counter() - start]


def problem(dimensions: int) -> tuple[Any, np.ndarray]:
    """A fitted pair of networks, and a million inputs."""
    logs = prepare(draw("absolute error", 2000, dimensions=dimensions))
    inputs = np.random.default_rng(0).uniform(-1, 1, (MILLION, 2 * dimensions))
    return reward.fit_reward(logs, steps=200).networks, inputs


def metric(dimensions: int) -> list[float]:
    """Seconds and peak GB for Hessians and metrics."""
    (networks, inputs), folds = problem(dimensions), np.arange(MILLION) % 2
    start = time.perf_counter()
    hessians = replace(networks, folds=folds[None]).predict("hessians", inputs).astype(float)
    local_metric(hessians)
    seconds = time.perf_counter() - start
    return [seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9]


def yardsticks(dimensions: int) -> list[float]:
    """Seconds for a loop over the rows, and for the work that no method can skip."""
    networks, inputs = problem(dimensions)
    first = networks.fitted(0).layers_
    start = time.perf_counter()
    for point in torch.from_numpy(inputs[:LOOPED]).float():
        state, action = point.split(dimensions)
        hessian = torch.autograd.functional.hessian(
            lambda a, s=state: forward(first, torch.cat([s, a]))[0, 0], action
        )
        np.linalg.eigh(np.asarray(hessian))
    loop = (time.perf_counter() - start) * MILLION / LOOPED

    # The middle layer is crossed forward, backward, and once for each action.
    block = np.ones((1000, len(first[2])), np.float32)
    weights = np.tile(first[2].numpy(), dimensions + 2)
    start = time.perf_counter()
    for _ in range(MILLION // len(block)):
        block @ weights
    np.ones((2, MILLION, dimensions, dimensions))
    return [loop, time.perf_counter() - start]


def isolated(measure: Callable[[int], list[float]], dimensions: int) -> list[float]:
    command = [sys.executable, __file__, measure.__name__, str(dimensions)]
    return json.loads(subprocess.check_output(command))


def main() -> None:
    rows = []
    for dimensions in 2, 8:
        case = f"kernel_value, {ROWS:,} rows, {dimensions} actions, model fits included"
        rows.append(row(case, isolated(evaluation, dimensions)[0], "s", "under 15 s"))

        seconds, peak = np.median([isolated(metric, dimensions) for _ in range(3)], axis=0)
        loop, floor = isolated(yardsticks, dimensions)
        case = f"Hessians and metric, a million rows, {dimensions} actions"
        beside = (
            f"its bare matrix products and the filling of its output take {floor:.1f} s; "
            f"autograd row by row: {loop:,.0f} s, scaled up from {LOOPED} rows"
        )
        rows += [
            row(case, seconds, "s", "under 10 s", beside),
            row(f"{case}: peak memory", peak, "GB", "under 2 GB"),
        ]
    save("kernel", rows)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(globals()[sys.argv[1]](int(sys.argv[2]))))
    else:
        main()
