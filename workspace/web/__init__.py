"""Pages. They parse, call an action or a query, and render."""
