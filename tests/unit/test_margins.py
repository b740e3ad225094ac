import numpy as np
import pytest
from scipy import sparse

from kktbook.examples import six_points
from kktbook.svm.margins import functional_margins, geometric_margins

X, y = six_points()


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, sparse.csr_matrix])
def test_functional_margins_of_the_six_points(form):
    assert functional_margins([0.5, 0.5], -2, form(X), y).tolist() == [1, 1.5, 1.5, 1, 2, 2]


def test_a_misclassified_point_has_a_negative_distance():
    assert geometric_margins([3, 4], -2, [[0, 0]], [1]) == pytest.approx([-0.4])


def test_rescaling_changes_only_the_functional_margin():
    w, b = np.array([0.3, -1.1]), 0.7
    for margins, factor in [(functional_margins, 8), (geometric_margins, 1)]:
        assert margins(8 * w, 8 * b, X, y) == pytest.approx(factor * margins(w, b, X, y))


@pytest.mark.parametrize(
    ("w", "labels", "message"),
    [
        ([0, 0], y, "no hyperplane"),
        ([1, 1], (y + 1) / 2, "−1 and \\+1"),
        ([1, 1], ["a"] * 6, "−1 and \\+1"),
        ([1, 1], y[:1], "one row for each label"),
        ([[1], [1]], y, "w must be a vector"),
    ],
)
def test_bad_input_is_named(w, labels, message):
    with pytest.raises(ValueError, match=message):
        geometric_margins(w, 0, X, labels)
