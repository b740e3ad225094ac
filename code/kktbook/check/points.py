"""Mark a point and its multipliers by the exact KKT point beside them."""

from dataclasses import replace
from typing import Any

import numpy as np

from kktbook.arrays import Array
from kktbook.certificate import certify
from kktbook.certificate.outcomes import Exact
from kktbook.check.digits import is_close, solvable, span, within
from kktbook.check.feedback import MU, NU, POINT, Feedback, not_right, read_answers
from kktbook.functions import Function
from kktbook.problem import Problem

NOT_ASKED: Any = type("NotAsked", (), {"__repr__": lambda _: "not asked"})()


@np.errstate(all="ignore")
def kkt(
    problem: Problem, x: Any, mu: Any = NOT_ASKED, nu: Any = NOT_ASKED, *, size: int | None = None
) -> Feedback:
    """Test that ``x`` is a KKT point, and that any multipliers given belong to it.

    Give the ``size`` of ``x`` if the problem's functions would accept a vector of any length.
    """
    asked = {name: answer for name, answer in ((MU, mu), (NU, nu)) if answer is not NOT_ASKED}
    found = read_answers(
        {POINT: (x, size)} | {name: (answer, None) for name, answer in asked.items()}
    )
    if isinstance(found, Feedback):
        return found
    point = found[POINT]
    try:
        certificate = certify(problem, point)
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        return Feedback(broken=(f"the problem can be evaluated there ({error})",), wrong=(POINT,))
    sizes = {MU: certificate.mu.size, NU: certificate.nu.size}
    if isinstance(
        given := read_answers({name: (asked[name], sizes[name]) for name in asked}), Feedback
    ):
        return given

    def failing(name: str, at: Array, close: bool) -> Feedback:
        failed = certify(problem, at, given.get(MU), given.get(NU)).failed
        return not_right(name, close, dict.fromkeys(failed, False))

    exact = _exact_beside(problem, point) if certificate.near else None
    if exact is None:
        return failing(POINT, point, certificate.near)
    if not given:
        return Feedback()
    at, best = exact.at, dict(zip((MU, NU), np.split(exact.multipliers, [sizes[MU]]), strict=True))
    # A multiplier that was not asked for may take any value that could be of use.
    most = 1e3 * np.abs(exact.multipliers).max()
    ends = [
        span(given[n]) if n in given else np.outer([-most, most], np.ones(sizes[n])) for n in sizes
    ]
    low, high = np.hstack(ends)
    low, high = (
        np.where(at.signed, np.maximum(low, 0), low),
        np.where(at.active, high, np.minimum(high, 0)),
    )
    slack, unit = np.diag(exact.rounding), np.ones(point.size)
    if solvable(
        np.hstack([at.normals.T, slack]), -at.gradient, np.append(low, -unit), np.append(high, unit)
    ):
        return Feedback()
    name = next((name for name in given if not within(given[name], best[name])), next(iter(given)))
    return failing(name, at.x, all(is_close(given[name], best[name]) for name in given))


def _exact_beside(problem: Problem, x: Array) -> Exact | None:
    """Return an exact KKT point that rounds to ``x``, if there is one."""
    low, high = span(x)
    box = Function(
        lambda z: np.append(low - z, z - high), lambda z: np.kron([[-1], [1]], np.eye(x.size))
    )
    # Among many solutions, the nearest need not be one that rounds to x; the box finds that one.
    for each in (problem, replace(problem, inequalities=(*problem.inequalities, box))):
        if (nearest := certify(each, x).nearest) is not None:
            evidence = certify(problem, np.clip(nearest, low, high)).evidence
            if evidence.agrees and isinstance(evidence.found, Exact):
                return evidence.found
    return None
