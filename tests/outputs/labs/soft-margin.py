import numpy as np
from scipy.optimize import minimize

LABELS = np.array([-1, -1, -1, 1, 1, 1, -1])


def hard_width(t):
    """Return the distance between the two classes' hulls, or "none" once they meet."""
    if t >= 3:
        return "none"
    corner, start, end = np.array([3, 3]), np.array([1, 1]), np.array([t + 1, t])
    side = end - start
    nearest = start + np.clip((corner - start) @ side / (side @ side), 0, 1) * side
    return 3 - t if t >= 2 else np.linalg.norm(corner - nearest)


def soft_width(t, C=0.25):
    """Solve the primal in (w, b, slacks) by SLSQP."""
    X = np.array([(1, 1), (0, 1), (1, 0), (3, 3), (4, 4), (5, 3), (t + 1, t)])
    A = np.column_stack([LABELS[:, None] * X, LABELS, np.eye(7)])
    result = minimize(
        lambda v: v[:2] @ v[:2] / 2 + C * v[3:].sum(),
        np.r_[0, 0, 0, np.ones(7)],
        jac=lambda v: np.r_[v[:2], 0, np.full(7, C)],
        bounds=[(None, None)] * 3 + [(0, None)] * 7,
        constraints={"type": "ineq", "fun": lambda v: A @ v - 1, "jac": lambda v: A},
        method="SLSQP",
        options={"ftol": 1e-14},
    )
    return 2 / np.linalg.norm(result.x[:2])


def lab_outlier(t):
    return {"hard width": hard_width(t), "soft width": soft_width(t)}
