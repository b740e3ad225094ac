"""Mark answers to the exercises by finding the exact solution beside them.

Nothing here stores an answer, so any optimal one is accepted. It must be right to the digits given,
which are three or more; fractions are welcome. An answer left as ``...`` or ``None`` is missing.
"""

from kktbook.check.feedback import Feedback
from kktbook.check.machines import svm_dual, svm_primal
from kktbook.check.points import kkt
from kktbook.check.values import equal, that

__all__ = ["Feedback", "equal", "kkt", "svm_dual", "svm_primal", "that"]
