"""Challenges to gold labels."""
