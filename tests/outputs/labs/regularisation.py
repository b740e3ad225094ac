from scipy.optimize import brentq


def lab_shrink_budget(r):
    """Ridge by a root of its budget equation; the lasso by soft thresholding."""
    ridge = 0
    if r**2 < 5:
        ridge = brentq(lambda lam: (8 / (4 + lam)) ** 2 + (1 + lam) ** -2 - r**2, 0, 100)
    lasso = max(0, 1.6 * (3 - r), 8 * (2 - r))
    return {
        "L2 w₁": 8 / (4 + ridge),
        "L2 w₂": 1 / (1 + ridge),
        "L1 w₁": 2 - lasso / 8,
        "L1 w₂": max(0, 1 - lasso / 2),
    }
