"""Reads of plans and runs."""
