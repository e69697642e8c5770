"""Backups of a whole installation, in one file that either database can be restored from."""
