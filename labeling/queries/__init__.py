"""Reads for leads. What a labeler may read is in `labeling.blind`."""
