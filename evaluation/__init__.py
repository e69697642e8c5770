"""Plans, candidates, runs and scorecards."""
