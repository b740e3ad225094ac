"""What an audit found, as attributes, as text, as HTML and as a picture."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kktbook.arrays import Array, Indices
from kktbook.box import point_classes
from kktbook.svm.pair import Pair
from kktbook.svm.programme import Gap

CLASSES = ("zero", "free", "bound")
HEADINGS = ("problem", "relative gap", *CLASSES)
MOST_LINES = 10
WIDTH = 76


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The result of :func:`kktbook.audit`.

    ``alpha``, ``margins`` and ``point_classes`` have one entry for each row of the data. If the
    model solves several problems, they have one such line for each, in the order of ``pairs``.

    Attributes
    ----------
    title : str
        The model's name, kernel and C, and the number of rows.
    pairs : list of Pair
        The problems: one for each pair of classes, in the order of the model's ``intercept_``, or
        one alone for regression and for one class. A wrapper's SVMs follow one another.
    gaps : list of Gap
        The primal and dual bounds of each.
    tol : float
        The largest relative gap accepted.
    findings : list of str
        The likely cause of a failure, with its cure. Empty when the fit is certified.
    notes : list of str
        Remarks that are no fault of the fit.
    nearly_optimal : bool
        Whether the solver has narrowly missed ``tol``: the gap is at most ten times as large, and
        at most 1%.
    size : int
        The number of rows.
    """

    title: str
    pairs: list[Pair]
    gaps: list[Gap]
    tol: float
    findings: list[str]
    notes: list[str]
    nearly_optimal: bool = False
    size: int = 0

    @property
    def optimal(self) -> bool:
        """Whether the fit is certified, with its gap within ``tol`` and no findings."""
        return bool(self.gap <= self.tol) and not self.findings

    @property
    def gap(self) -> float:
        """The largest relative duality gap of any pair; infinite where no gap proves anything."""
        return max(gap.relative for gap in self.gaps)

    @property
    def alpha(self) -> Array:
        """The multiplier of each row; 0 in a pair that the row is no part of."""
        return self._by_row([pair.alpha for pair in self.pairs], 0.0)

    @property
    def margins(self) -> Array:
        """The margin y f(x) of each row; NaN in a pair that the row is no part of.

        In regression it is ε − abs(y − f(x)), and for one class f(x), so a free row has margin 0.
        """
        return self._by_row([pair.margins for pair in self.pairs], np.nan)

    @property
    def point_classes(self) -> NDArray[np.str_]:
        """``"zero"``, ``"free"`` or ``"bound"`` for each row; ``""`` in a pair it is no part of."""
        return self._by_row([point_classes(pair.alpha, pair.bounds) for pair in self.pairs], "")

    @property
    def support(self) -> Indices:
        """The numbers of the rows that have α > 0 in some pair, in increasing order."""
        return np.unique(np.concatenate([pair.rows[pair.alpha > 0] for pair in self.pairs]))

    def plot(self, ax: Any = None, pair: int | None = None) -> Any:
        """Plot α against margin and return the axes; by default for the pair of largest gap."""
        from kktbook.plots.multipliers import plot_multipliers

        shown = self.pairs[np.argmax([gap.relative for gap in self.gaps]) if pair is None else pair]
        ax = plot_multipliers(shown.alpha, shown.margins, shown.bounds, ax, shown.edge)
        if len(self.pairs) > 1:
            ax.set_title(shown.name, parse_math=False)
        return ax

    def __repr__(self) -> str:
        headings, *table = lines = self._table()
        widths = [max(len(line[k]) for line in lines) for k in range(len(headings))]
        text = textwrap.wrap(self._verdict(), WIDTH)
        for name, *cells in [headings, *table]:
            padded = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
            text.append("  ".join(["", name.ljust(widths[0]), *padded]).rstrip())
        for kind, sentence in self._remarks():
            text += textwrap.wrap(f"{kind}: {sentence}", WIDTH, subsequent_indent="  ")
        return "\n".join(text)

    def _repr_html_(self) -> str:
        def line(cells: Iterable[str], tag: str) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        headings, *table = self._table()
        body = "".join(line(cells, "td") for cells in table)
        remarks = "".join(f"<p><b>{kind}:</b> {escape(text)}</p>" for kind, text in self._remarks())
        return (
            f"<div><p><b>{escape(self._verdict())}</b></p><table><thead>{line(headings, 'th')}"
            f"</thead><tbody>{body}</tbody></table>{remarks}</div>"
        )

    def _verdict(self) -> str:
        if self.nearly_optimal:
            return f"{self.title}: nearly optimal"
        return f"{self.title}: {'certified optimal' if self.optimal else 'NOT CERTIFIED'}"

    def _table(self) -> list[tuple[str, ...]]:
        """Return the headings and a line a pair, failures first. Only a sound fit is counted."""
        lines: list[tuple[str, ...]] = [HEADINGS]
        results = zip(self.pairs, self.gaps, strict=True)
        for pair, gap in sorted(results, key=lambda r: r[1].relative <= self.tol)[:MOST_LINES]:
            classes = point_classes(pair.alpha, pair.bounds)
            counts = (str(np.count_nonzero(classes == name)) for name in CLASSES)
            lines.append((pair.name, self._gap_text(gap.relative), *counts))
        if len(self.pairs) > MOST_LINES:
            lines.append((f"and {len(self.pairs) - MOST_LINES} more pairs", "", "", "", ""))
        return lines if self.optimal else [line[:2] for line in lines]

    def _gap_text(self, gap: float) -> str:
        """Round a gap to the digits that are the same on every machine."""
        if gap <= self.tol:
            return f"below {np.format_float_scientific(self.tol, 2, trim='-')}"
        if np.isinf(gap):
            return "no bound"
        return f"{gap:.1e}" if gap < 2 * self.tol else f"{gap:.0e}"

    def _remarks(self) -> list[tuple[str, str]]:
        notes = [("Note", text) for text in self.notes]
        if not self.nearly_optimal:
            return [("Finding", text) for text in self.findings] + notes
        place = 10.0 ** np.floor(np.log10(self.gap))
        excess, needed = 100 * place * np.ceil(self.gap / place), 100 * self.tol
        miss = f"The objective is at most {excess:.1g}% too high. A certificate needs {needed:g}%."
        return [("Note", f"{miss} {self.findings[0]}"), *notes]

    def _by_row(self, values: list[NDArray[Any]], absent: float | str) -> NDArray[Any]:
        table = np.full((len(self.pairs), self.size), absent, dtype=values[0].dtype)
        for line, pair, entries in zip(table, self.pairs, values, strict=True):
            line[pair.rows] = entries
        return table[0] if len(self.pairs) == 1 else table
