"""Certificates. A point is certified when it agrees with an exact KKT point found beside it.

``expansion`` and ``hessians`` describe the problem near a point, ``steps`` and ``newton`` find the
exact point, ``doubts`` and ``plateaus`` test it, ``curvature`` and ``prices`` read it, and
``judgement`` compares the given point with it. No solver is imported here.
"""

from kktbook.certificate.judgement import certify
from kktbook.certificate.verdict import Certificate

__all__ = ["Certificate", "certify"]
