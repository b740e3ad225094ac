import numpy as np
from scipy.optimize import brentq

CENTRE, CURVATURE = np.array([2.4, 1.8]), np.array([0.5, 1.5])


def lab_landing(r):
    """Stationarity gives x = cH / (H + t) with t = μ / r, and t makes its length r."""

    def point(t):
        return CENTRE * CURVATURE / (CURVATURE + t)

    t = brentq(lambda t: np.linalg.norm(point(t)) - r, 0, 100) if r < 3 - 1e-9 else 0
    return {"best loss": CURVATURE @ (point(t) - CENTRE) ** 2 / 2, "price μ": t * r}
