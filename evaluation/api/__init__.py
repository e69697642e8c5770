"""The REST API for plans, runs and decisions."""
