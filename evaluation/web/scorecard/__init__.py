"""The scorecard: its views, and one module for each part of the page."""
