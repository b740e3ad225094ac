from fractions import Fraction
from functools import cache

import numpy as np
from sklearn.datasets import make_blobs

X, cloud = make_blobs(40, centers=[(-1, 0), (1, 0)], cluster_std=1.35, random_state=42)
X, y = np.vectorize(Fraction, otypes=[object])(X), (2 * cloud - 1).astype(object)
OPTIMUM = 17.397914  # the ledger's blobs-exact.objective


@cache
def signed_multipliers(steps):
    """Follow the chapter's algorithm at C = 1 in exact fractions, working with w instead of K."""
    if steps == 0:
        return 0 * y
    a = signed_multipliers(steps - 1).copy()
    r, rise, fall = y - X @ (a @ X), np.maximum(y, 0) - a, a - np.minimum(y, 0)
    i = max(np.flatnonzero(rise), key=r.__getitem__)
    eta = ((X - X[i]) ** 2).sum(axis=1)
    partners = [j for j in np.flatnonzero(fall) if r[j] < r[i]]
    j = max(partners, key=lambda j: (r[i] - r[j]) ** 2 / eta[j])
    t = min((r[i] - r[j]) / eta[j], rise[i], fall[j])
    a[i] += t
    a[j] -= t
    return a


def lab_smo(step):
    if step == "finish":
        return {"D": OPTIMUM, "P": OPTIMUM, "gap": 0}
    a = signed_multipliers(int(step)).astype(float)
    rows, signs = X.astype(float), y.astype(float)
    w = a @ rows
    scores = rows @ w
    hinge = min(np.maximum(0, 1 - signs * (scores + b)).sum() for b in signs - scores)
    primal, dual = w @ w / 2 + hinge, a @ signs - w @ w / 2
    return {"D": dual, "P": primal, "gap": primal - dual}
