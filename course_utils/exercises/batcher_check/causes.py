"""Put into words why a run fits no remainder policy."""

from itertools import chain, pairwise
from typing import Any

from course_utils.exercises.batcher_check.epochs import Reading, read
from course_utils.exercises.batcher_check.runs import Failure, Run, run_batcher, steady_sizes
from course_utils.wording import count


def misfit(cls: Any, run: Run, reading: Reading) -> Failure:
    """The failure at the first batch that no policy explains."""
    calls = reading.batches_read + 1
    n, batch = run.sizes[calls - 1], run.batches[calls - 1]
    changing = len(set(run.sizes)) > 1
    if len(batch) != n and not (len(batch) == len(reading.waiting) < n):
        return Failure(run, _wrong_size(run, calls, changing), calls)
    if changing:
        cause = (
            "With one batch size throughout, all was well. Does the position depend on n? "
            "Count the rows served, not the batches."
        )
    else:
        cause = _likely_cause(cls, remainder=run.rows % n > 0)
        if never := run.never_served():
            what = f"row {min(never)} never came in {len(run.batches)} batches. {cause}"
            return Failure(run, what, len(run.batches))
    return Failure(run, f"{_wrong_rows(batch, calls, n, reading.waiting)} {cause}", calls)


def _wrong_size(run: Run, calls: int, changing: bool) -> str:
    n, size = run.sizes[calls - 1], len(run.batches[calls - 1])
    if changing:
        cause = "Is n remembered from an earlier call? Each call's own n counts."
    elif size > n:
        cause = "Is the size fixed somewhere, or does the slice end too late?"
    elif size == run.rows % n and any(len(batch) == n for batch in run.batches):
        cause = (
            "Only the batch that finishes an epoch may be short. Is the order of the batches "
            "shuffled? Shuffle the rows instead, and then cut the batches."
        )
    else:
        cause = "Only the batch that finishes an epoch may be short. Does the slice end too early?"
    return f"batch {calls} had {count(size, 'row')}, not {n}. {cause}"


def _wrong_rows(batch: list[int], calls: int, n: int, waiting: set[int]) -> str:
    if len(batch) < n and set(batch) == waiting:
        return f"batch {calls} was short, though earlier epochs did not end that way."
    if missed := waiting.difference(batch):
        again = next(row for row in batch if row not in waiting or batch.count(row) > 1)
        return f"batch {calls} served row {again} again before row {min(missed)} had its turn."
    twice = max(batch, key=batch.count)
    return f"batch {calls} held row {twice} {batch.count(twice)} times."


def _likely_cause(cls: Any, remainder: bool) -> str:
    """Many faults look alike on a few rows, so tell them apart on a run of more."""
    rows, n = 300, 10
    general = "Every row must come once in each epoch. What happens when the rows run out?"
    try:
        run = run_batcher(cls, rows, steady_sizes(rows, n))
    except Failure:
        return general
    reading = read(run)
    batches = [set(batch) for batch in run.batches]
    if reading.fits and not remainder:
        return general
    if reading.fits:
        return (
            "All is well when the batch size divides the rows. After a remainder, does the new "
            "epoch go on from the right place, with no row repeated and none skipped?"
        )
    if batches[0] == batches[1]:
        return "Does the cursor move? Keep it in `self`, and add n to it on every call."
    if all(a & b for a, b in pairwise(batches[:20])):
        return "Each batch overlaps the one before. Does the cursor move by n rows?"
    if reading.batches_read < rows // n // 2 - 1:
        return (
            "Is each batch a fresh random draw (sampling with replacement), or are the rows "
            "shuffled on every call? Shuffle once per epoch, then walk through that order."
        )
    almost = rows // n - 1
    starts = range(0, len(batches) - almost, almost)
    if all(len(set(chain(*batches[i : i + almost]))) == rows - n for i in starts):
        return (
            "Each epoch is one whole batch short. Is there a `>=` where `>` belongs, "
            "or does the cursor move before the rows are taken?"
        )
    if len(set(chain(*batches))) == rows - 1:
        return "One row is always missing. Is a range or a slice one too short?"
    return general
