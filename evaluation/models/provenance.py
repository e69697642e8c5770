"""Where a candidate came from."""
