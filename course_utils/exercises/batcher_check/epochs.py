"""Cut a run's batches into epochs, as each remainder policy would have."""

from collections import Counter
from dataclasses import dataclass

from course_utils.exercises.batcher_check.runs import Run

Epoch = list[list[int]]  # its batches; one that wraps is divided between two epochs


@dataclass
class Reading:
    """A run, read under one policy for as long as it keeps to that policy."""

    policy: str
    epochs: list[Epoch]  # the finished ones
    fits: bool
    batches_read: int
    waiting: set[int]  # the rows that the unfinished epoch has yet to serve


def read(run: Run) -> Reading:
    """The reading that explains the most batches. A right batcher has one that explains all."""
    readings = []
    for policy, eager in [("wrap", False), ("short", False), ("drop", False), ("drop", True)]:
        readings.append(_read_as(run, policy, eager))
        if readings[-1].fits:
            break
    return max(readings, key=lambda reading: reading.batches_read)


def _read_as(run: Run, policy: str, eager: bool) -> Reading:
    """An `eager` batcher drops the remainder straight after a batch, before it knows the next n."""
    epochs: list[Epoch] = []
    current: Epoch = []
    waiting = set(range(run.rows))

    def new_epoch() -> None:
        nonlocal current, waiting
        epochs.append(current)
        current, waiting = [], set(range(run.rows))

    for index, (n, batch) in enumerate(zip(run.sizes, run.batches, strict=True)):
        stuck = Reading(policy, epochs, False, index, waiting)
        short = len(batch) == len(waiting) < n and (policy == "short" or eager)
        if len(batch) != n and not short:
            return stuck
        if len(batch) > len(waiting):
            if policy == "short" or (policy == "wrap" and not waiting <= set(batch)):
                return stuck
            if policy == "wrap":
                last, batch = _divide(batch, waiting)
                current.append(last)
            new_epoch()
        if len(set(batch)) < len(batch) or not waiting.issuperset(batch):
            return stuck
        current.append(batch)
        waiting.difference_update(batch)
        if len(waiting) < (n if eager else 1):
            new_epoch()
    return Reading(policy, epochs, True, len(run.batches), waiting)


def _divide(batch: list[int], waiting: set[int]) -> tuple[list[int], list[int]]:
    """The rows that finish an epoch and those that begin the next, in whatever order they came."""
    owed = Counter(waiting)
    old: list[int] = []
    new: list[int] = []
    for row in batch:
        (old if owed[row] > 0 else new).append(row)
        owed[row] -= 1
    return old, new
