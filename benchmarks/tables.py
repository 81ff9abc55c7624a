"""Time and peak memory of load_table, as ratios to pandas.read_csv given the right arguments.

    python benchmarks/tables.py [--rows 1000000] [--forms commas wide] [--repeats 3]

Each load runs in a fresh process, with its imports done before the clock starts. Last come small
files that span a huge table, each under a cap on memory where the system has one.
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl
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
    "zeros-and-ones": ({"float_format": "%.0f"}, {}),
    "blank-rows": ({}, {}),
    "missing-labels": ({}, {}),  # a line that ends in a gap might be short, so it is checked
    "wide": ({}, {}),
    "wide-counts": ({"float_format": "%.0f"}, {}),
}
WIDE = (60, 20_000)  # as spectra and gene tables come
MEMORY_CAP = 1_500_000_000


def write(path: Path, rows: int, form: str) -> int:
    """Numeric columns with 1% missing, and a text label. Returns the count of rows."""
    rng = np.random.default_rng(0)
    numbers = rng.normal(0, 30, WIDE if "wide" in form else (BLOCK, COLUMNS - 1)).round(4)
    if form == "zeros-and-ones":
        numbers = (numbers > 0).astype(float)
    numbers[rng.random(numbers.shape) < 0.01] = np.nan
    labels = rng.choice(["cat", "dog"], len(numbers))
    if form == "missing-labels":
        labels[::100] = ""
    frame = pd.DataFrame(numbers).add_prefix("x").assign(label=labels)
    header, block = frame.to_csv(index=False, lineterminator="\n", **FORMS[form][0]).split("\n", 1)
    copies = 1 if "wide" in form else rows // BLOCK
    with path.open("w", encoding="utf-8") as file:
        file.write(header + "\n")
        file.writelines([block + "\n" * (form == "blank-rows")] * copies)
    return copies * len(frame)


def write_sprawling(folder: Path) -> list[Path]:
    """Small files whose cells, if all were laid out, would fill the memory."""
    book = openpyxl.Workbook()
    for row in [["a", "b", "y"], *([n % 31, n % 23, n % 2] for n in range(7000))]:
        book.active.append(row)
    book.active["XFD14000"].fill = openpyxl.styles.PatternFill("solid", fgColor="FFFF00")
    book.save(folder / "far-colour.xlsx")
    book.active["XFD14000"] = "a stray word"
    book.save(folder / "far-word.xlsx")
    (folder / "one-line.csv").write_text(",".join(["1"] * 71_500), encoding="utf-8")
    return [folder / name for name in ("far-colour.xlsx", "far-word.xlsx", "one-line.csv")]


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


def measure_capped(path: Path) -> str:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    start = time.perf_counter()
    try:
        outcome = f"read, {len(load_table(path).labels):,} rows"
    except ValueError as error:
        outcome = f"refused: {error}"
    return f"{time.perf_counter() - start:5.1f} s{peak_bytes() / 1e6:5.0f} MB  {outcome}"


def in_fresh_process(function: Callable, *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000])
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=list(FORMS))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if any(rows < BLOCK or rows % BLOCK for rows in options.rows):
        parser.error(f"--rows must be a multiple of {BLOCK}: the file repeats one such block")
    print(f"{'form':<16}{'rows':>10}{'pandas':>17}{'load_table':>17}{'time':>8}{'memory':>8}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for form in options.forms:
            for wanted in options.rows:
                rows = write(path, wanted, form)
                runs = [
                    [in_fresh_process(measure, path, form, ours) for ours in (False, True)]
                    for _ in range(options.repeats)
                ]
                best = np.min(runs, axis=0)
                costs = "".join(f"{seconds:7.1f} s{peak / 1e6:5.0f} MB" for seconds, peak in best)
                ratios = "".join(f"{ratio:7.2f}x" for ratio in best[1] / best[0])
                print(f"{form:<16}{rows:>10,}{costs}{ratios}", flush=True)
        for path in write_sprawling(Path(folder)):
            size = f"{path.stat().st_size / 1000:.0f} KB"
            print(f"{path.name:<16}{size:>10}  {in_fresh_process(measure_capped, path)}")


if __name__ == "__main__":
    main()
