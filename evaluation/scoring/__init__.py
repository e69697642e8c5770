"""Outcomes, metrics, slices and verdicts, in NumPy alone."""
