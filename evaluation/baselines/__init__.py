"""Simple ways to route tickets, which stand beside every candidate."""
