"""Support vector machines: margins, optimality, the solvers and the audit."""
