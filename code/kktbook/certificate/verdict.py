"""A certificate, and how it is put into words."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np

from kktbook.arrays import Array, Mask
from kktbook.certificate.curvature import Shape
from kktbook.certificate.expansion import Expansion
from kktbook.certificate.outcomes import Exact, NotFound
from kktbook.certificate.prices import Price, ranges
from kktbook.display import MOST_LISTED, labelled, number, numbers

CONDITIONS = ("stationarity", "primal feasibility", "dual feasibility", "complementary slackness")
NEAR = 0.02  # a point with a variable further off than this is not called near
SHAPES = {
    "minimum": "KKT point, and a local minimum: without convexity it need not be global.",
    "maximum": "KKT point, but a local maximum.",
    "saddle": "KKT point, but a saddle: there are lower feasible points nearby.",
    "no minimum": "KKT point, but no minimum: there are lower feasible points nearby.",
    "undecided": "KKT point: without convexity it need not be a minimum.",
}
REFUSALS = {
    "undefined": "Not certified: a function is not finite here, or has no gradient "
    "(a kink, an infinite slope or noisy values). If it is smooth, give its gradient.",
    "noise": "Not certified: a function's values are too noisy to differentiate. "
    "Give its gradient, or compute it in double precision without a large constant.",
    "stairs": "Not certified: a function rises or falls in jumps, which its gradient cannot show. "
    "Compute it in double precision, without rounding any term.",
    "plateau": "Not certified: the functions are level to rounding here, but seem to have a slope. "
    "The minimum may be elsewhere, or never attained.",
    "mismatch": "Not certified: the gradients do not agree with the functions' values. One that "
    "was given is wrong, or a function is not differentiable here.",
    "irregular": "Not certified: fails stationarity. The gradients of the active constraints are "
    "nearly dependent, so no multiplier may exist.",
}


class Evidence(NamedTuple):
    """What a certificate was drawn from."""

    at: Expansion
    found: Exact | NotFound
    active: Mask
    distance: float  # the largest difference in a variable, relative to that variable's size
    agrees: bool = False  # whether x itself passed, whatever its multipliers did
    shape: Shape = "undecided"
    convex: bool = False  # declared so, and not contradicted


@dataclass(frozen=True, repr=False, eq=False)
class Certificate:
    """The outcome of :func:`certify`. It prints as a table, and is true if ``x`` is certified.

    Attributes
    ----------
    stationarity, primal_feasibility, dual_feasibility, complementary_slackness : float
        How far ∇L = 0; g ≤ 0 and h = 0; μ ≥ 0; and μᵢgᵢ = 0 are from holding, each relative to
        the terms that should cancel in it. If all four are small and yet ``x`` is not within
        ``tol`` of an exact point, they are scaled up to its error, so that one of them fails.
    active : tuple of int
        The inequalities that hold with equality, numbered from 0.
    mu, nu : ndarray
        The multipliers of the inequalities and of the equalities, in L = f + μ·g + ν·h. If ``x``
        is ``near`` an exact point, ``active`` and any multipliers not given are that point's.
    tol : float
        The largest residual that passes.
    convex : bool
        Whether the problem was declared convex.
    negligible : tuple of bool
        For each entry of ``mu`` and then ``nu``, whether it is too small to affect ∇L at this
        tolerance. Such a multiplier prints as 0.
    """

    stationarity: float
    primal_feasibility: float
    dual_feasibility: float
    complementary_slackness: float
    active: tuple[int, ...]
    mu: Array
    nu: Array
    tol: float
    convex: bool
    negligible: tuple[bool, ...]
    evidence: Evidence = field(repr=False)

    @property
    def residuals(self) -> dict[str, float]:
        """The four residuals, by the name of their condition."""
        return {name: getattr(self, name.replace(" ", "_")) for name in CONDITIONS}

    @property
    def failed(self) -> tuple[str, ...]:
        """The names of the conditions that fail. A residual of NaN fails."""
        return tuple(name for name, size in self.residuals.items() if not size <= self.tol)

    @property
    def ok(self) -> bool:
        """Whether ``x``, with any multipliers given, is a KKT point to within ``tol``."""
        return not self.failed

    @property
    def nearest(self) -> Array | None:
        """The exact KKT point that Newton's method found from ``x``, or None."""
        found = self.evidence.found
        return found.at.x.copy() if isinstance(found, Exact) else None

    @property
    def near(self) -> bool:
        """Whether each variable is within 2% of ``nearest``."""
        return self.evidence.agrees or self.evidence.distance <= NEAR

    @property
    def distance(self) -> float | None:
        """The largest difference between ``x`` and ``nearest`` in any variable, or None."""
        nearest = self.nearest
        return None if nearest is None else float(np.abs(self.evidence.at.x - nearest).max())

    @property
    def excess(self) -> float | None:
        """f(x) − f(nearest), or None. It can be negative if ``x`` is infeasible."""
        at, found = self.evidence.at, self.evidence.found
        return float(at.values[0] - found.at.values[0]) if isinstance(found, Exact) else None

    @property
    def local_minimum(self) -> bool | None:
        """Whether the KKT point at or near ``x`` is a local minimum; None if that is undecided."""
        return None if self.evidence.shape == "undecided" else self.evidence.shape == "minimum"

    @cached_property
    def prices(self) -> tuple[Price, ...]:
        """Each constraint's ``name``, ``slack`` and ``multiplier``, ``active`` or violated first.

        Where the multiplier is not unique, ``low`` and ``high`` give its range.
        """
        return tuple(self._prices())

    def _prices(self) -> Iterator[Price]:
        at, found, active, *_ = self.evidence
        held = active if self.evidence.agrees else np.abs(at.c) <= at.c_rounding
        slacks, names = np.where(held, 0, -at.c), at.problem.names(at.x)
        order = np.argsort(~(active | (slacks < 0)), kind="stable")
        multipliers = np.where(self.negligible, 0, np.append(self.mu, self.nu))
        spans = ranges(found, order) if isinstance(found, Exact) and self.near else repeat(None)
        for i, span in zip(order, spans, strict=False):
            price = float(multipliers[i])
            low, high = span or (price, price)
            yield Price(names[i], float(slacks[i]), price, low, high, bool(active[i]))

    @property
    def verdict(self) -> str:
        """The conclusion, in a sentence or two."""
        evidence, fails = self.evidence, f"fails {', '.join(self.failed)}."
        if self.ok and evidence.convex:
            return "Optimal: a KKT point of a problem declared convex."
        if self.ok:
            lie = " The problem was declared convex, but its Lagrangian curves down here."
            return SHAPES[evidence.shape] + (lie if self.convex else "")
        if evidence.agrees:
            return f"Not certified with these multipliers: {fails}"
        if self.near:
            kind = "" if self.local_minimum is not False else ", which is not a minimum"
            return f"Not certified, but near a KKT point{kind}."
        at, found = evidence.at, evidence.found
        if not at.defined or not np.isfinite(at.slopes[1:][evidence.active]).all():
            return REFUSALS["undefined"]
        stayed = (np.abs(at.x - found.at.x) <= NEAR * np.maximum(1, np.abs(at.x))).all()
        if isinstance(found, NotFound) and found.reason in REFUSALS and stayed:
            return REFUSALS[found.reason]
        return f"Not a KKT point: {fails}"

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        rows = dict.fromkeys(CONDITIONS, f"holds  below {self.tol:g}")
        for name in self.failed:
            size = float(f"{self.residuals[name]:.4g}")  # so that a tie such as 0.125 is steady
            rows[name] = (
                "inexact" if self.near and not self.evidence.agrees else f"FAILS  {size:.1e}"
            )
        if isinstance(found := self.evidence.found, NotFound):
            if found.reason in ("contradiction", "endless"):
                rows["exact KKT point"] = "none found: the problem may be " + (
                    "unbounded" if found.reason == "endless" else "infeasible"
                )
        elif not self.evidence.agrees:
            rows["exact KKT point"] = numbers(found.significant, apart_from=self.evidence.at.x)
            rows["distance from it"] = f"{self.distance:.2g}"
            rows["excess in f"] = f"{self.excess:z.2g}"
        elif self.failed:
            rows["exact multipliers"] = numbers(found.multipliers)
        return "\n".join([labelled(rows), *self._table(), textwrap.fill(self.verdict, 72)])

    def _table(self) -> list[str]:
        rows = list(islice(self._prices(), MOST_LISTED))
        count, width = self.mu.size + self.nu.size, max([24, *(len(row.name) for row in rows)])
        lines = [f"{'constraint':<{width}} {'slack':<11} multiplier"] if count else []
        for name, slack, price, low, high, _ in rows:
            span = f"  (not unique: {number(low)} to {number(high)})" * (low < high)
            lines.append(f"{name:<{width}} {number(slack):<11} {number(price)}{span}")
        return lines + [f"... ({count} in all: see prices)"] * (count > MOST_LISTED)
