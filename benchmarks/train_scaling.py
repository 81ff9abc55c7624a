"""What more rows, a memory map, a short last batch and the live plot cost `train`.

    python benchmarks/train_scaling.py

Prints a Markdown table. Each case is a whole job in a fresh process.
"""

import multiprocessing
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import psutil
from jobs import JOBS, Job

ROUNDS = 2
BASE = replace(JOBS["large"], widths=(100, 128, 128, 10), validation_rows=0, epochs=20)
TENFOLD = replace(BASE, rows=10 * BASE.rows)
CASES: dict[str, tuple[Job, dict[str, Any]]] = {
    "25,000 rows": (BASE, {}),
    "25,037 rows: a short last batch": (replace(BASE, rows=25_037), {}),
    "25,000 rows, live plot": (BASE, {"plot": True}),
    "250,000 rows": (TENFOLD, {}),
    "250,000 rows, memory map": (TENFOLD, {"mmap_mode": "r"}),
}


def own_memory() -> int:
    """Resident bytes. On Linux this leaves out pages of files, which the system can take back."""
    memory = psutil.Process().memory_info()
    return memory.rss - getattr(memory, "shared", 0)


def run(job: Job, folder: Path, mmap_mode: Any = None, plot: bool = False) -> tuple[float, int]:
    """The job's seconds, and the most memory that it added, its data included."""
    import course_utils.plots  # noqa: F401  (a notebook has imported it already)
    from course_utils import DataSet, DataSets, build_mlp, train
    from course_utils.training.progress import Bar, LivePlot

    memory = [own_memory()]

    def watch() -> None:
        while True:
            memory.append(own_memory())
            time.sleep(0.05)

    threading.Thread(target=watch, daemon=True).start()
    x, y = (np.load(folder / f"{name}{job.rows}.npy", mmap_mode) for name in "xy")
    few = DataSet(x[:1000], y[:1000])
    with patch("IPython.display.DisplayHandle"):  # draws every picture, and sends it nowhere
        shown = LivePlot() if plot else Bar(job.epochs, visible=False)
    with patch("course_utils.training.loop.start_progress", return_value=shown):
        began = time.perf_counter()
        model = build_mlp(job.widths[0], job.widths[1:-1], job.widths[-1])
        train(model, DataSets(DataSet(x, y), few, few), epochs=job.epochs, batch_size=200)
    return time.perf_counter() - began, max(memory) - memory[0]


def main() -> None:
    results: dict[str, list[tuple[float, int]]] = {name: [] for name in CASES}
    context = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool,
    ):
        for job in {job for job, _ in CASES.values()}:
            for name, array in zip("xy", job.arrays()[:2], strict=True):
                np.save(Path(folder, f"{name}{job.rows}.npy"), array)
        for turn in range(ROUNDS):
            for name, (job, options) in CASES.items():
                if turn == 0 or job is not TENFOLD:  # long jobs average out a busy spell
                    results[name].append(pool.submit(run, job, Path(folder), **options).result())

    print(f"**{'-'.join(map(str, BASE.widths))}, batch 200, {BASE.epochs} epochs.**\n")
    print("| Case | Whole job | Ratio | Data | Memory added |")
    print("| --- | ---: | ---: | ---: | ---: |")
    base_seconds = min(results["25,000 rows"])[0]
    for name, (job, _) in CASES.items():
        seconds, memory = min(results[name])
        data = 4 * job.rows * (job.widths[0] + job.widths[-1])
        print(
            f"| {name} | {seconds:.2f} s | {seconds / base_seconds:.2f} "
            f"| {data / 1e6:.0f} MB | {memory / 1e6:.0f} MB |"
        )


if __name__ == "__main__":
    main()
