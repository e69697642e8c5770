"""The REST API for the card, tickets, rounds, labeling and gold sets. The two labeling screens use it too."""
