"""Drawing for the book's figures and labs. Nothing here solves a problem."""

from kktbook.plots.classifiers import points, regions, rings, street
from kktbook.plots.geometry import arrow, dot, grid, label, level_curves
from kktbook.plots.lab import Lab, Slider
from kktbook.plots.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, figure

__all__ = [
    "BLUE", "GREEN", "GREY", "INK", "ORANGE", "PURPLE", "Lab", "Slider", "arrow", "dot", "figure",
    "grid", "label", "level_curves", "points", "regions", "rings", "street",
]  # fmt: skip
