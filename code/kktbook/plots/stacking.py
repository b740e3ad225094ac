"""Note in a figure's SVG how its panels would stand one above another, for a narrow screen."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.transforms import Bbox

GAP = 14  # points between two rows, so that a title is nearer to its own panel
EDGE = 4.5  # points round the whole


class Stacking(Artist):
    """Draws nothing, but runs after the layout and before the panels, and names their groups.

    The id ``stack_DX,DY`` says how far to move a group, and ``stacked_W,H`` is the new size.
    """

    zorder = -np.inf

    def __init__(self, panels: list[Axes]):
        super().__init__()
        self.panels = panels
        self.set_in_layout(False)

    def rows(self, figure: Any) -> list[list[Artist]]:
        """Put a colour bar or a twin with the nearest panel, and a legend in a row of its own."""
        panels = [ax for ax in self.panels if ax in figure.axes]
        centres = np.array([ax.bbox.get_points().mean(axis=0) for ax in panels])
        rows: list[list[Artist]] = [[ax] for ax in panels]
        for ax in (ax for ax in figure.axes if ax not in panels):
            edge = ax.bbox.x0, ax.bbox.intervaly.mean()
            rows[np.linalg.norm(centres - edge, axis=1).argmin()].append(ax)
        for extra in figure.legends + figure.texts:
            above = extra.get_window_extent().y0 > centres[0, 1]
            rows.insert(0 if above else len(rows), [extra])
        return rows

    def draw(self, renderer: Any) -> None:
        figure: Any = self.figure
        if not isinstance(figure.canvas, FigureCanvasSVG):
            return
        rows = self.rows(figure)
        boxes = [Bbox.union([box for a in row if (box := a.get_tightbbox())]) for row in rows]
        middles = [row[0].get_window_extent().intervalx.mean() for row in rows]
        left = max(middle - box.x0 for middle, box in zip(middles, boxes, strict=True)) + EDGE
        right = max(box.x1 - middle for middle, box in zip(middles, boxes, strict=True)) + EDGE
        top = EDGE
        for row, box, middle in zip(rows, boxes, middles, strict=True):
            for artist in row:  # y runs down in an SVG
                artist.set_gid(f"stack_{left - middle:.1f},{top - figure.bbox.y1 + box.y1:.1f}")
            top += box.height + GAP
        renderer.open_group("stacked", f"stacked_{left + right:.1f},{top - GAP + EDGE:.1f}")
        renderer.close_group("stacked")
