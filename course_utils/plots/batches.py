"""The picture of which row lands in which batch."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from course_utils.plots.canvas import PALE, axes_or_new

MOST_BOXES = 1000


def plot_batches(
    batches: Iterable[Any],
    *,
    rows_per_epoch: int | None = None,
    n_rows: int | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each batch, a list of row numbers, as a stack of numbered boxes.

    Boxes are shaded by row number, or by epoch if `rows_per_epoch` is given.
    With `n_rows`, the rows that were never served are named under the picture.
    """
    stacks = _row_numbers(batches)
    served = [row for stack in stacks for row in stack]
    tallest = max(map(len, stacks), default=1) or 1
    size = (min(max(2.5 + 0.6 * len(stacks), 6.5), 10), min(1.5 + 0.36 * tallest, 6))
    ax = axes_or_new(ax, size)
    font = min(12, 240 / max(len(stacks), 1), 130 / tallest)
    shades = colormaps["Blues"].resampled(256)
    last_row = max([*served, (n_rows or 1) - 1, 1])
    places = [(x, y) for x, stack in enumerate(stacks, start=1) for y in range(len(stack))]
    for position, (row, (x, y)) in enumerate(zip(served, places, strict=True)):
        shade = 0.05 + 0.9 * row / last_row
        colour = PALE[position // rows_per_epoch % len(PALE)] if rows_per_epoch else shades(shade)
        ink = "white" if shade > 0.6 and not rows_per_epoch else "black"
        ax.add_patch(Rectangle((x - 0.4, y), 0.8, 1, facecolor=colour, edgecolor="#333333"))
        ax.text(x, y + 0.53, str(row), ha="center", va="center", color=ink, fontsize=font)
    for x, stack in enumerate(stacks, start=1):
        if not stack:
            ax.text(x, 0.5, "empty", ha="center", va="center", style="italic", fontsize=font - 2)
    if rows_per_epoch and served:
        _name_epochs(ax, -(-len(served) // rows_per_epoch))
    ax.set(xlim=(0.4, max(len(stacks), 1) + 0.6), ylim=(tallest + 0.1, -0.1), yticks=[])
    ax.xaxis.set_major_locator(MaxNLocator(nbins=24, integer=True, min_n_ticks=1))
    ax.set_xlabel("batch" + _never_served(served, n_rows))
    ax.set_ylabel("row numbers")
    ax.set_title("Which row lands in which batch" if title is None else title)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return ax


def _row_numbers(batches: Iterable[Any]) -> list[list[int]]:
    stacks: list[list[int]] = []
    boxes = 0
    for batch in batches:
        if isinstance(batch, tuple) and batch and np.ndim(batch[0]) or np.size(batch) > len(batch):
            raise ValueError(
                "plot_batches draws row numbers, one per row, not whole rows or (features, labels) "
                "pairs. Use np.arange(n) as the labels, and pass each batch's labels."
            )
        boxes += max(len(batch), 1)
        if boxes > MOST_BOXES:
            raise ValueError(f"plot_batches draws at most {MOST_BOXES} rows. Pass fewer batches.")
        stacks.append([int(row) for row in np.ravel(batch)])
    return stacks


def _name_epochs(ax: Axes, count: int) -> None:
    keys = [
        Patch(facecolor=PALE[epoch % len(PALE)], edgecolor="#333333", label=f"epoch {epoch + 1}")
        for epoch in range(count)
    ]
    ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _never_served(served: list[int], n_rows: int | None) -> str:
    missing = sorted(set(range(n_rows or 0)) - set(served))
    if not missing:
        return ""
    more = f" and {len(missing) - 12} more" if len(missing) > 12 else ""
    return f"\nrows never served: {', '.join(map(str, missing[:12]))}{more}"
