"""Arrows, labelled points and level curves in the plane."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from kktbook.arrays import Array
from kktbook.plots.style import GREY, INK


def grid(ax: Axes, steps: int = 70) -> tuple[Array, Array]:
    """Return a mesh over what ``ax`` shows. Set the axis limits first."""
    across, up = np.meshgrid(np.linspace(*ax.get_xlim(), steps), np.linspace(*ax.get_ylim(), steps))
    return across, up


def level_curves(
    ax: Axes, f: Callable[[Array, Array], Array], levels: Sequence[float] | Array, **style: Any
) -> Any:
    """Draw the curves ``f(x, y) = level``, thin and grey unless ``style`` says otherwise."""
    x, y = grid(ax)
    return ax.contour(x, y, f(x, y), levels, **{"colors": GREY, "linewidths": 0.6, **style})


def label(
    ax: Axes, at: ArrayLike, text: str, colour: str = INK, offset: ArrayLike = (0, 0)
) -> None:
    """Write ``text`` centred ``offset`` printer's points away from the point ``at``."""
    x, y = np.asarray(at, dtype=float)
    right, up = np.asarray(offset, dtype=float)
    place: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "va": "center"}
    ax.annotate(text, (x, y), (right, up), color=colour, zorder=7, **place)


def dot(
    ax: Axes, at: ArrayLike, text: str = "", colour: str = INK, offset: ArrayLike = (0, 11)
) -> None:
    """Mark the point ``at``, with ``text`` beside it."""
    ax.plot(*np.asarray(at, dtype=float), "o", color=colour, markersize=6, zorder=6)
    if text:
        label(ax, at, text, colour, offset)


def arrow(
    ax: Axes,
    start: ArrayLike,
    vector: ArrayLike,
    text: str = "",
    colour: str = INK,
    offset: ArrayLike | None = None,
) -> None:
    """Draw ``vector`` from ``start``, with ``text`` beyond its tip or at ``offset`` from it."""
    tail, step = np.asarray(start, dtype=float), np.asarray(vector, dtype=float)
    length = np.linalg.norm(step)
    if length < 1e-9:
        return
    shape = {"arrowstyle": "-|>", "color": colour, "lw": 1.6, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(tail + step), tuple(tail), arrowprops=shape, zorder=5)
    if text:
        label(ax, tail + step, text, colour, 12 * step / length if offset is None else offset)
