"""The code of *The Price of a Constraint*."""
