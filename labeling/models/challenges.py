"""Challenged gold labels."""
