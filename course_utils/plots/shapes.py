"""Array shapes as labelled blocks."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from course_utils.plots.canvas import PALE, axes_or_new

Shape = Sequence[int | None]
GAP = 3.0


def plot_shapes(
    shapes: Mapping[str, Shape],
    *,
    between: Sequence[str] = (),
    highlight: Sequence[str] = (),
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw named shapes side by side, rows down and columns across, not to scale.

    `between` holds the signs to write between the blocks, and `highlight` the names to draw in
    orange. A size of None, "any number", gets a dashed outline.
    """
    ax = axes_or_new(ax, (8, 3.2))
    left, tallest = 0.0, 1.0
    for number, (name, shape) in enumerate(shapes.items()):
        if not 1 <= len(shape) <= 3:
            raise ValueError(f"{name} has shape {tuple(shape)}: plot_shapes draws 1 to 3 axes.")
        if 0 < number <= len(between):
            ax.text(left - GAP * 0.62, 0, between[number - 1], ha="center", va="center", size=16)
        width, height = _block(ax, left, shape, PALE[name in highlight])
        ax.annotate(
            f"{name}\n{tuple(shape)}",
            (left + width / 2, 0),
            xycoords=("data", "axes fraction"),
            ha="center",
            va="top",
            size=11,
        )
        left, tallest = left + width + GAP, max(tallest, height)
    ax.set(xlim=(-1.5, left - GAP + 1.5), ylim=(-tallest / 2 - 0.4, tallest / 2 + 1.6))
    ax.set_title(title or "")
    ax.set_aspect("equal")
    ax.set_axis_off()
    return ax


def _block(ax: Axes, left: float, shape: Shape, colour: str) -> tuple[float, float]:
    """Draw one block, with a stack behind it for a third axis, and return its size."""
    width = _length(shape[-1])
    height = _length(shape[-2]) if len(shape) > 1 else 0.15
    style = {
        "facecolor": colour,
        "edgecolor": "#333333",
        "linestyle": "--" if None in shape else "-",
    }
    for shift in (0.7, 0.35, 0) if len(shape) == 3 else (0,):
        ax.add_patch(Rectangle((left + shift, shift - height / 2), width, height, **style))  # type: ignore[arg-type]
    if len(shape) < 3:
        ax.text(left + width / 2, height / 2 + 0.15, _size(shape[-1]), ha="center", va="bottom")
    if len(shape) > 1:
        ax.text(left - 0.15, 0, _size(shape[-2]), ha="right", va="center", rotation=90)
    return width, height


def _length(size: int | None) -> float:
    return 8.0 if size is None else 1.3 * max(size, 1) ** 0.28 - 0.8


def _size(size: int | None) -> str:
    return "any" if size is None else f"{size:,}"
