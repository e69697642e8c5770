"""A decision record: its content, and the Markdown made from it."""
