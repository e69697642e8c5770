"""Cards with examples, and exported folders."""

from copy import deepcopy

from labeling.card import Card
from tests.support.team import CARD


def quoting(*examples):
    """The team's card, with these examples of billing."""
    data = deepcopy(CARD)
    data["questions"][0]["labels"][0]["examples"] = list(examples)
    return Card.from_data(data)
