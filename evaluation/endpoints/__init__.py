"""Calling a classifier over HTTP, and turning its replies into predictions."""
