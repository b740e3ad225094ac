"""The four KKT conditions, checked at a point without the help of any solver."""

import textwrap
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import lsq_linear

from kktbook.arrays import Array
from kktbook.problem import Problem, as_vector
from kktbook.scales import ratio, survey

CONDITIONS = ("stationarity", "primal feasibility", "dual feasibility", "complementary slackness")


@dataclass(frozen=True, repr=False, eq=False)
class Certificate:
    """The outcome of :func:`certify`. It prints as a table.

    Attributes
    ----------
    stationarity, primal_feasibility, dual_feasibility, complementary_slackness : float
        How far ∇L = 0; g ≤ 0 and h = 0; μ ≥ 0; and μᵢgᵢ = 0 are from holding. Each is a pure
        number, free of the units of the objective and of the constraints.
    active : tuple of int
        The inequalities that hold with equality, numbered from 0.
    mu, nu : ndarray
        The multipliers of the inequalities and of the equalities, in L = f + μ·g + ν·h.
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
        """Whether all four conditions hold."""
        return not self.failed

    @property
    def verdict(self) -> str:
        """The conclusion, in one sentence."""
        if self.failed:
            return f"Not certified: fails {', '.join(self.failed)}."
        if self.convex:
            return "Optimal: a KKT point of a problem declared convex."
        return "KKT point: without convexity it need not be a minimum."

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        rows = {
            name: f"FAILS  {_steady(size, 4):.1e}"
            if name in self.failed
            else f"holds  below {self.tol:g}"
            for name, size in self.residuals.items()
        }
        shown = np.where(self.negligible, 0, np.concatenate([self.mu, self.nu]))
        if self.mu.size:
            rows["active inequalities"] = _listed([str(i) for i in self.active]) or "none"
            rows["mu"] = format_vector(shown[: self.mu.size])
        if self.nu.size:
            rows["nu"] = format_vector(shown[self.mu.size :])
        return format_table(rows) + "\n" + textwrap.fill(self.verdict, 72)


def _listed(words: list[str]) -> str:
    return " ".join(words if len(words) <= 12 else [*words[:10], f"... ({len(words)} in all)"])


def _steady(value: float, digits: int) -> float:
    """Round away noise first, so that a tie such as 0.125 falls the same way on every machine."""
    return float(f"{value:.{digits}g}")


def format_vector(values: Array) -> str:
    """Write numbers to four decimals, or to five digits if they are small or large."""
    steady = [_steady(value, 6) for value in values]
    return _listed([f"{v:z.4f}" if v == 0 or 0.01 <= abs(v) < 100 else f"{v:.5g}" for v in steady])


def format_table(rows: dict[str, str]) -> str:
    """Lay out labelled rows within 72 columns."""
    return "\n".join(
        textwrap.fill(text, 72, initial_indent=f"{label:<25}", subsequent_indent=" " * 25)
        for label, text in rows.items()
    )


def _fit_multipliers(target: Array, gradients: Array, signed: ArrayLike) -> Array:
    """Return the m that brings target + m·gradients closest to 0, with m ≥ 0 where signed."""
    size, norms = np.abs(target).max(), np.abs(gradients).max(axis=1)
    if not (len(gradients) and 0 < size < np.inf and np.isfinite(norms).all()):
        return np.zeros(len(gradients))
    directions = ratio(gradients, norms[:, None])
    bounds = (np.where(signed, 0, -np.inf), np.inf)
    fit = lsq_linear(directions.T, -target / size, bounds, method="bvls", tol=1e-14)
    return np.where(norms > 0, ratio(fit.x * size, norms), 0.0)


def certify(
    problem: Problem,
    x: ArrayLike,
    mu: ArrayLike | None = None,
    nu: ArrayLike | None = None,
    *,
    tol: float = 1e-6,
) -> Certificate:
    """Check the four KKT conditions at ``x``.

    Parameters
    ----------
    problem
        The problem, in standard form.
    x
        The point to check.
    mu, nu
        Multipliers for L = f + μ·g + ν·h. Those left out are estimated by least squares, with
        μ ≥ 0 and with μᵢ = 0 for every slack constraint.
    tol
        The largest relative residual that passes.

    Notes
    -----
    Each residual is divided by the problem's own slopes and curvatures at ``x``, so rescaling
    the objective or a constraint changes nothing. A variable is judged to within
    ``tol`` × max(1, its size). If all the variables are below 0.01, the 1 shrinks in proportion
    to the largest, unless the origin is itself a KKT point. So rescale a variable that is tiny
    beside the others, and centre one whose leading digits never change.
    As with linear equations, a small residual means a small error in ``x`` only if the problem
    is well conditioned. An objective whose variation is lost in rounding against its own value
    cannot be differentiated numerically, and fails stationarity until its gradient is given.
    """
    if not 0 < tol < 1:
        raise ValueError(f"tol is a relative tolerance and must lie between 0 and 1, not {tol}.")
    x = as_vector(x, "x")
    return _judge(problem, x, mu, nu, tol, unit_length(problem, x))


def unit_length(problem: Problem, x: Array) -> float:
    """Return the length that stands in for the size of any variable smaller than it.

    This is 1, or less if all of ``x`` is tiny. A tiny ``x`` may instead be a rounded 0, which has
    no size of its own, so the length stays 1 if the origin is a KKT point to within rounding.
    """
    unit, origin, finest = 100 * np.abs(x).max(), np.zeros(x.size), 1e-8
    if not unit < 1:
        return 1.0
    with suppress(ArithmeticError, ValueError):  # the origin may lie outside the domain
        finest = np.fmax(finest, 1e7 * survey(problem, origin).blur)
        if finest >= 1 or _judge(problem, origin, None, None, 1e-6, finest).ok:
            return 1.0
    return float(max(unit, finest))


@np.errstate(all="ignore")
def _judge(
    problem: Problem, x: Array, mu: ArrayLike | None, nu: ArrayLike | None, tol: float, unit: float
) -> Certificate:
    """Measure the four residuals, with each variable in lengths of max(unit, its size)."""
    defined = np.isfinite(problem.f(x)) and np.isfinite(x).all()
    m, near = problem.g(x).size, survey(problem, x, unit)
    values, gradient, normals = near.values[1:], near.slopes[0], near.slopes[1:]
    inequality = np.arange(values.size) < m
    # A constraint's value over its slope is the signed distance to its boundary.
    distance = ratio(values, np.abs(values) + near.rises[1:].sum(axis=1))

    # Multipliers that were not given are fitted, except that a slack inequality gets 0.
    multipliers, unknown = np.zeros(values.size), ~inequality | (distance >= -tol)
    for name, given, rows in (("mu", mu, inequality), ("nu", nu, ~inequality)):
        if given is not None:
            multipliers[rows], unknown[rows] = as_vector(given, name, rows.sum()), False
    target = gradient + multipliers @ normals
    multipliers[unknown] = _fit_multipliers(target, normals[unknown], inequality[unknown])

    # Each entry of ∇L is compared with the terms that should cancel in it, and with its own
    # rate of change. The objective caps that scale: huge multipliers must not excuse themselves.
    forces = np.abs(multipliers[:, None] * normals)
    bend, pull = np.abs(multipliers) @ near.bends[1:], np.abs(gradient).max()
    cap = pull + near.bends[0]
    scale = np.minimum(cap, np.abs(gradient) + forces.sum(0) + near.bends[0] + bend + pull / 1000)
    imbalance = ratio(np.abs(gradient + multipliers @ normals), scale)
    share = ratio(forces, scale).max(axis=1)  # how much each constraint matters to ∇L

    # What each constraint's gap is worth at its price. Where no multiplier exists, nearby points
    # have small gaps at huge prices, which bend L far more than f; the last factor exposes them.
    worth = ratio(np.abs(multipliers * values), cap.max()) * np.maximum(1, ratio(bend, cap).max())
    worth = np.maximum(worth, np.where(distance == 0, 0, np.abs(distance) * share))
    # A violation too small to see still counts if it is worth something.
    violation = np.where(inequality & (values <= 0), 0, np.abs(distance))
    unmet = np.where((violation > 0) & (violation <= tol), np.fmax(violation, worth), violation)

    def largest(residuals: ArrayLike) -> float:
        return float(np.max(residuals, initial=0)) if defined else np.nan

    return Certificate(
        stationarity=largest(np.append(imbalance, near.blur)),
        primal_feasibility=largest(unmet),
        dual_feasibility=largest(np.where(multipliers >= 0, 0, np.maximum(share, worth))[:m]),
        complementary_slackness=largest(worth[:m]),
        active=tuple(np.flatnonzero(np.abs(distance[:m]) <= tol).tolist()),
        mu=multipliers[:m],
        nu=multipliers[m:],
        tol=tol,
        convex=problem.convex,
        negligible=tuple((np.maximum(share, worth) <= tol).tolist()),
    )
