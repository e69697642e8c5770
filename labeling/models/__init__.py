from labeling.models import challenges, erasures, imports  # noqa: F401
from labeling.models.cards import CardDraft, CardVersion
from labeling.models.gold import GoldSet, GoldTicket
from labeling.models.pools import Pool, Stratum
from labeling.models.results import Decision, Exposure, Result
from labeling.models.rounds import Assignment, Item, Judgment, Labeler, Reuse, Revision, Round
from labeling.models.tickets import Column, Ticket

__all__ = [
    "Assignment",
    "CardDraft",
    "CardVersion",
    "Column",
    "Decision",
    "Exposure",
    "GoldSet",
    "GoldTicket",
    "Item",
    "Judgment",
    "Labeler",
    "Pool",
    "Result",
    "Reuse",
    "Revision",
    "Round",
    "Stratum",
    "Ticket",
]
