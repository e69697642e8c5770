"""Cards, tickets, rounds, judgments, adjudication and gold sets."""
