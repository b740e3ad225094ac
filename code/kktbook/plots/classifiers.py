"""Labelled points and the boundaries between them."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from kktbook.arrays import Array
from kktbook.plots.geometry import grid
from kktbook.plots.style import BLUE, INK, ORANGE


def points(ax: Axes, X: Array, y: Array, size: ArrayLike = 30) -> None:
    """Draw positive labels as orange triangles and the others as blue discs."""
    sizes = np.asarray(size, dtype=float)
    for rows, colour, marker, name in ((y <= 0, BLUE, "o", "-1"), (y > 0, ORANGE, "^", "+1")):
        area = sizes[rows] if sizes.ndim else sizes  # one size lets the SVG reuse one marker
        drawn = ax.scatter(X[rows, 0], X[rows, 1], area, colour, marker=marker, lw=0, zorder=3)
        drawn.set_label(f"$y = {name}$")


def rings(ax: Axes, X: Array, colour: str = INK, marker: str = "o", size: float = 11) -> None:
    """Put an open ring round each row of ``X``, as the book does for support vectors."""
    ax.plot(X[:, 0], X[:, 1], marker, ms=size, mfc="none", mec=colour, mew=0.9, zorder=4)


def street(ax: Axes, w: ArrayLike, b: float, colour: str = INK, *, edges: bool = True) -> None:
    """Draw the line w·x + b = 0, and the street out to w·x + b = ±1. Set the axis limits first."""
    normal = np.asarray(w, dtype=float)
    length = np.linalg.norm(normal)
    if length == 0:
        return
    view = np.array([ax.get_xlim(), ax.get_ylim()])
    centre = view.mean(axis=1)
    along = np.array([-normal[1], normal[0]]) / length * np.linalg.norm(np.ptp(view, axis=1))

    def ends(level: float) -> Array:
        foot = centre + (level - b - normal @ centre) * normal / length**2
        return np.array([foot - along, foot + along])

    ax.plot(*ends(0).T, color=colour, lw=1.6)
    if edges:
        kerbs = np.vstack([ends(-1), [np.nan, np.nan], ends(1)])
        ax.plot(*kerbs.T, color=colour, lw=0.8, ls="--")
        ax.fill(*np.vstack([ends(-1), ends(1)[::-1]]).T, color=colour, alpha=0.07, lw=0)


def regions(ax: Axes, score: Callable[[Array], Array], steps: int = 70) -> None:
    """Shade the classes of a decision function and draw its levels -1, 0 and 1."""
    across, up = grid(ax, steps)
    values = score(np.column_stack([across.ravel(), up.ravel()])).reshape(across.shape)
    ax.contourf(across, up, values, [-np.inf, 0, np.inf], colors=[BLUE, ORANGE], alpha=0.12)
    dashes, widths = ["dashed", "solid", "dashed"], [0.6, 1.5, 0.6]
    ax.contour(across, up, values, [-1, 0, 1], colors=INK, linestyles=dashes, linewidths=widths)
