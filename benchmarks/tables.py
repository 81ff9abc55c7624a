"""Time and peak memory of load_table, as ratios to pandas.read_csv given the right arguments.

    python benchmarks/tables.py [--rows 1000000] [--forms commas spaces] [--repeats 2]

Each load runs in a fresh process, with its imports done before the clock starts.
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from course_utils.tables import load_table

COLUMNS = 50
BLOCK = 10_000
# How each form is written, and what pandas must be told to read it.
FORMS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "commas": ({}, {}),
    "decimal-commas": ({"sep": ";", "decimal": ","}, {"sep": ";", "decimal": ","}),
    "spaces": ({"sep": " ", "na_rep": "?"}, {"sep": r"\s+", "na_values": "?"}),
    "quoted-text": ({"quoting": 2}, {}),
    "whole-numbers": ({"float_format": "%.0f"}, {}),
    "blank-rows": ({}, {}),  # these send the whole file through the line-by-line check
}


def write(path: Path, rows: int, form: str) -> None:
    """49 numeric columns with 1% missing, and a text label."""
    rng = np.random.default_rng(0)
    numbers = rng.normal(0, 30, (BLOCK, COLUMNS - 1)).round(4)
    numbers[rng.random(numbers.shape) < 0.01] = np.nan
    frame = pd.DataFrame(numbers).add_prefix("x").assign(label=rng.choice(["cat", "dog"], BLOCK))
    header, block = frame.to_csv(index=False, lineterminator="\n", **FORMS[form][0]).split("\n", 1)
    with path.open("w", encoding="utf-8") as file:
        file.write(header + "\n")
        file.writelines([block + "\n" * (form == "blank-rows")] * (rows // BLOCK))


def peak_bytes() -> int:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def measure(path: Path, form: str, ours: bool) -> tuple[float, int]:
    start = time.perf_counter()
    if ours:
        load_table(path)
    else:
        pd.read_csv(path, **FORMS[form][1])
    return time.perf_counter() - start, peak_bytes()


def in_fresh_process(path: Path, form: str, ours: bool) -> tuple[float, int]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, path, form, ours).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000])
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=list(FORMS))
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()
    if any(rows < BLOCK or rows % BLOCK for rows in options.rows):
        parser.error(f"--rows must be a multiple of {BLOCK}: the file repeats one such block")
    print(f"{'form':<16}{'rows':>10}{'pandas':>17}{'load_table':>17}{'time':>8}{'memory':>8}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for form in options.forms:
            for rows in options.rows:
                write(path, rows, form)
                runs = [
                    [in_fresh_process(path, form, ours) for ours in (False, True)]
                    for _ in range(options.repeats)
                ]
                best = np.min(runs, axis=0)
                costs = "".join(f"{seconds:7.1f} s{peak / 1e6:5.0f} MB" for seconds, peak in best)
                ratios = "".join(f"{ratio:7.2f}x" for ratio in best[1] / best[0])
                print(f"{form:<16}{rows:>10,}{costs}{ratios}", flush=True)


if __name__ == "__main__":
    main()
