"""Intervals, agreement and sampling, in NumPy alone."""
