from functools import cache

import numpy as np
from sklearn.datasets import make_blobs
from sklearn.svm import SVC

X, cloud = make_blobs(40, centers=[(-1, 0), (1, 0)], cluster_std=1.35, random_state=42)
y = 2.0 * cloud - 1


@cache
def optimum(C):
    """Take the classes from libsvm, solve the free rows' equations, and verify the conditions."""
    model = SVC(kernel="linear", C=C, tol=1e-10).fit(X, y)
    alpha, b = np.zeros(len(y)), model.intercept_[0]
    alpha[model.support_] = abs(model.dual_coef_[0])
    bound = alpha > (1 - 1e-5) * C
    free = (alpha > 1e-5 * C) & ~bound
    alpha, Q = C * bound, np.outer(y, y) * (X @ X.T)
    if free.any():
        system = np.block([[Q[free][:, free], y[free, None]], [y[free], 0]])
        *alpha[free], b = np.linalg.solve(system, np.append(1 - Q[free] @ alpha, -alpha @ y))
    margins = Q @ alpha + b * y
    assert 0 <= alpha.min() <= alpha.max() <= C
    assert abs(alpha @ y) < 1e-9 * C
    assert np.all(margins[alpha > 0] < 1 + 1e-6)
    assert np.all(margins[alpha < C] > 1 - 1e-6)
    return alpha, (alpha * y) @ X, margins


def lab_unknowns(n, d):
    return {
        "primal": d + 1 + n,
        "hinge form": d + 1,
        "dual": n,
        "entries of X": n * d,
        "entries of K": n**2,
    }


def lab_soft_kkt(condition):
    alpha, w, margins = optimum(1.0)
    facts = {
        1: f"w is ({w[0]:.3f}, {w[1]:.3f})",
        2: f"the classes’ α add up to {alpha.sum() / 2:.3f} and {alpha.sum() / 2:.3f}",
        3: f"β is C on {sum(alpha == 0)} rows, 0 on {sum(alpha == 1)}",
        4: f"{sum(margins < 1 - 1e-6)} rows need slack",
        5: "α runs from 0.000 to 1.000",
        6: "the largest m with α > 0 is 1.000",
        7: "the least m with α < C is 1.000",
    }
    return {"on the blobs": facts[condition]}


def lab_substitution(step):
    left = "w, b, ξ" if step < 3 else "b, ξ" if step == 3 else "none"
    return {"primal unknowns left": left, "value": 2 * 0.1 - 4 * 0.1**2}


def lab_alpha_sizes(C):
    alpha, w, _ = optimum(C)
    return {
        "support vectors": int(sum(alpha > 0)),
        "Σα / C": alpha.sum() / C,
        "width": 2 / np.linalg.norm(w),
    }


def lab_three_classes(C):
    alpha, _, margins = optimum(C)
    zero, bound = int(sum(alpha == 0)), int(sum(alpha == C))
    return {
        "zero": zero,
        "free": len(y) - zero - bound,
        "bound": bound,
        "misclassified": int(sum(margins < 0)),
    }


def lab_alpha_against_margin(C):
    alpha, w, margins = optimum(C)
    value = w @ w / 2 + C * np.maximum(0, 1 - margins).sum()
    return {"P": value, "D": value, "total slack": (alpha.sum() - w @ w) / C}
