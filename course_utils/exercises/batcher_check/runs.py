"""Run a batcher on rows that carry their own numbers, and read the numbers off its batches."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from inspect import isgeneratorfunction
from itertools import islice
from math import ceil
from typing import Any

import numpy as np

from course_utils.exercises.mistakes import describe_error
from course_utils.wording import count

EPOCHS = 8  # every run is long enough for this many, under any remainder policy
COLUMNS = 3
_RETURN = "End next_batch with `return features, labels`."


@dataclass
class Run:
    """The sizes asked of one batcher, and the row numbers in each batch that it gave."""

    rows: int
    sizes: list[int]
    batches: list[list[int]] = field(default_factory=list)

    def never_served(self) -> set[int]:
        return set(range(self.rows)).difference(*self.batches)

    def case(self, calls: int | None = None) -> str:
        """The words that a failure starts with, for the first `calls` calls."""
        sizes = self.sizes[: calls or len(self.batches) + 1]
        if len(set(sizes)) == 1:
            return f"With {count(self.rows, 'row')} and batches of {sizes[0]}"
        return f"With {count(self.rows, 'row')} and batches of {', '.join(map(str, sizes))} in turn"


class Failure(Exception):
    """A broken rule: the case, what happened and its likely cause, and the batches to draw."""

    def __init__(
        self, run: Run, what: str, calls: int | None = None, shown: list[list[int]] | None = None
    ) -> None:
        super().__init__(f"{run.case(calls)}, {what}")
        self.title = run.case(calls)
        self.shown = run.batches[:calls] if shown is None else shown
        # Only after a whole run does it mean something that a row was never served.
        whole = self.shown == run.batches and len(run.batches) == len(run.sizes)
        if whole and run.never_served():
            self.title += f": row {min(run.never_served())} never comes"


def steady_sizes(rows: int, n: int) -> list[int]:
    """The batch size n, as often as a run needs it."""
    return [n] * (EPOCHS * ceil(rows / n))


def _numbered_rows(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Features that start with the row's number, and labels. Every float type holds them."""
    return np.column_stack([numbers, 1000 + numbers, numbers % 100 + 0.5]), 100 + numbers % 100


def run_batcher(cls: Any, rows: int, sizes: list[int], *, twin: bool = False) -> Run:
    """Ask a new batcher for these sizes. With `twin`, a second one takes turns with it."""
    run = Run(rows, sizes)
    original = _numbered_rows(np.arange(rows))
    given = tuple(array.copy() for array in original)
    batcher = _attempt(run, "in building the batcher from (features, labels)", lambda: cls(*given))
    _require_untouched(run, given, original)
    _require_method(run, batcher)
    other = None
    kept: list[list[Any]] = []
    for number, n in enumerate(sizes, start=1):
        pair = _attempt(run, f"in call {number} of next_batch", _next_pair, batcher, n)
        _require_untouched(run, given, original)
        run.batches.append(_read_rows(run, pair, original))
        kept.append(pair)
        if twin:
            if other is None:
                others = _numbered_rows(np.arange(rows) + rows)
                other = _attempt(run, "building a second batcher", cls, *others)
            _attempt(run, "a second batcher", _next_pair, other, n)
    for index, pair in enumerate(kept):
        _require_unchanged(run, index, pair, original)
    return run


def _attempt(run: Run, doing: str, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except (Exception, SystemExit) as error:
        advice = ""
        if isinstance(error, StopIteration) or (run.batches and isinstance(error, IndexError)):
            advice = "\nA batcher never ends: when the rows run out, it starts a new epoch."
        elif isinstance(error, NameError):
            advice = "\nIs `self.` missing? Only what is stored on `self` lasts between calls."
        elif isinstance(error, TypeError) and "required" in str(error):
            advice = "\nOnly (features, labels) and (n) are passed: give other arguments defaults."
        raise Failure(run, f"{doing}: {describe_error(error)}{advice}") from None


def _next_pair(batcher: Any, n: int) -> Any:
    result = batcher.next_batch(n)
    return list(islice(result, 3)) if isinstance(result, Iterator) else result


def _require_method(run: Run, batcher: Any) -> None:
    if not hasattr(batcher, "next_batch"):
        raise Failure(
            run,
            f"the batcher (a {type(batcher).__name__}) had no next_batch method. "
            "Is it spelled so, and is its `def` indented under the `class` line?",
        )
    if isgeneratorfunction(batcher.next_batch):
        raise Failure(run, f"next_batch gave a generator, because it contains `yield`. {_RETURN}")


def _require_untouched(run: Run, given: Iterable[Any], original: Iterable[Any]) -> None:
    for name, now, before in zip(["features", "labels"], given, original, strict=True):
        if now.shape != before.shape or now.tobytes() != before.tobytes():
            raise Failure(
                run,
                f"the {name} array that was passed in has changed. It belongs to the caller. "
                "Is it shuffled or scaled in place? Shuffle row numbers instead, or a copy.",
            )


def _require_unchanged(run: Run, index: int, pair: Any, original: Iterable[Any]) -> None:
    rows = run.batches[index]
    for now, source in zip(pair, original, strict=True):
        if not np.array_equal(np.asarray(now, float).ravel(), source[rows].ravel()):
            raise Failure(
                run,
                f"batch {index + 1} changed after it was handed out. Is one buffer reused for "
                "every batch, or is a batch a slice of an array that is later shuffled in place? "
                "Return a copy.",
                calls=index + 1,
            )


def _read_rows(run: Run, pair: Any, original: tuple[np.ndarray, np.ndarray]) -> list[int]:
    """The row numbers in a batch, once it is known to hold whole rows with their own labels."""
    batch = f"batch {len(run.batches) + 1}"
    features, labels = _read_arrays(run, pair, batch)
    known = (features[:, 0] >= 0) & (features[:, 0] < run.rows)
    rows = np.where(known, features[:, 0], 0).astype(int)
    if (strange := (features != original[0][rows]).any(axis=1)).any():
        raise Failure(
            run,
            f"{batch} held the features {features[strange][0].tolist()}, which are in no row "
            f"(row 0 is {original[0][0].tolist()}). Is the batch padded, or are its values "
            "scaled, rounded or shuffled across columns? A batcher only chooses rows.",
        )
    for row, label in zip(rows.tolist(), labels.tolist(), strict=True):
        if label == original[1][row]:
            continue
        if label in original[1]:
            what = "another row's label. Are features and labels shuffled apart? Use one list of "
            what += "row numbers for both."
        else:
            what = f"the label {label:g} in place of {original[1][row]}. Labels must not change."
        shown = [*run.batches, rows.tolist()]
        raise Failure(run, f"row {row} came in {batch} with {what}", shown=shown)
    return rows.tolist()


def _read_arrays(run: Run, pair: Any, batch: str) -> tuple[np.ndarray, np.ndarray]:
    if pair is None:
        advice = "A batcher never ends: start a new epoch." if run.batches else _RETURN
        raise Failure(run, f"next_batch returned None for {batch}. {advice}")
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        kind = type(pair).__name__
        what = f"a {kind} of {len(pair)}" if isinstance(pair, tuple | list) else f"one {kind}"
        raise Failure(run, f"next_batch returned {what}, not features and labels. {_RETURN}")
    try:
        features, labels = (np.asarray(part, dtype=float) for part in pair)
    except (TypeError, ValueError):
        what = f"{batch} was not two arrays of numbers. Are its rows nested unevenly? {_RETURN}"
        raise Failure(run, what) from None
    if features.size == 0:
        what = f"{batch} was empty. Does a new epoch start as soon as the rows run out?"
        raise Failure(run, what, shown=[*run.batches, []])
    size = features.size // COLUMNS
    if features.shape == (size, COLUMNS) and labels.shape in [(size,), (size, 1)]:
        return features, labels.ravel()
    if labels.shape[1:] == (COLUMNS,) and features.shape == labels.shape[:1]:
        cause = f"Are the two swapped? {_RETURN}"
    elif features.ndim < 2 or labels.ndim < 1:
        cause = "The batch axis is missing: even one row is a batch. Is it squeezed or flattened?"
    else:
        cause = "Each needs one entry per row along its first axis. Are they cut and joined alike?"
    n = run.sizes[len(run.batches)]
    raise Failure(
        run,
        f"{batch} had features of shape {features.shape} and labels of shape {labels.shape}, "
        f"where {(n, COLUMNS)} and {(n,)} were expected. {cause}",
    )
