"""Mark an answer against its one right value, or against conditions of the exercise's own."""

import warnings
from collections.abc import Callable, Mapping
from types import CodeType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kktbook.check.digits import is_close, within
from kktbook.check.feedback import Feedback, blanks_among, not_right, read_answers


def _mentions(function: Any, seen: frozenset[str] = frozenset()) -> frozenset[str]:
    """Return the names that a function reads, itself or through the notebook's other functions."""
    codes, scope = [getattr(function, "__code__", None)], getattr(function, "__globals__", {})
    for code in codes:
        if isinstance(code, CodeType):
            codes += code.co_consts
            for name in set(code.co_names + code.co_freevars) - seen:
                seen |= {name}
                if getattr(helper := scope.get(name), "__globals__", None) is scope:
                    seen = _mentions(helper, seen)
    return seen


def _described(name: str, answer: Any) -> str:
    """Say what shape an answer has, in a student's words."""
    if isinstance(answer, list | tuple) or np.ndim(answer) == 1:
        return f"{name} is a list of length {len(answer)}"
    return f"{name} has shape {answer.shape}" if np.ndim(answer) else f"{name} is just {answer!r}"


def that(conditions: Mapping[str, Callable[[], Any]], /, **answers: Any) -> Feedback:
    """Test named conditions, each a function of no arguments, once all the answers are in.

    A condition holds only if it returns true, or an array of trues. A broken one is blamed on the
    answers that it reads: on those already at fault, or else on those that have passed no other.
    So test an answer before the answers that are built on it.
    """
    feedback, passed = blanks_among(answers), set[str]()
    for words, condition in conditions.items() if feedback else ():
        used = [name for name in answers if name in _mentions(condition)] or list(answers)
        try:
            with warnings.catch_warnings(action="ignore"):
                result = np.asarray(condition())
            holds = result.size > 0 and result.dtype.kind in "bO" and all(result.ravel())
            holds = holds and not any(np.iscomplexobj(answers[name]) for name in used)
        except Exception as error:  # an answer of the wrong kind or shape can raise anything
            shapes = " and ".join(_described(name, answers[name]) for name in used)
            in_code = any(callable(answers[name]) for name in used) or not used
            holds, words = False, f"{words} (it cannot be tested: {error if in_code else shapes})"
        if holds:
            passed.update(used)
        else:
            at_fault = [name for name in used if name in feedback.wrong]
            blamed = at_fault or [name for name in used if name not in passed] or used
            feedback &= Feedback(broken=(words,), wrong=tuple(blamed))
    return feedback


@np.errstate(all="ignore")
def equal(**answers: tuple[Any, ArrayLike]) -> Feedback:
    """Test each ``name=(answer, exact)``, for quantities that have only one right value."""
    feedback = Feedback()
    for name, (answer, values) in answers.items():
        exact = np.ravel(np.asarray(values, dtype=float))
        if isinstance(found := read_answers({name: (answer, exact.size)}), Feedback):
            feedback &= found
        elif not within(found[name], exact):
            feedback &= not_right(name, is_close(found[name], exact), {})
    return feedback
