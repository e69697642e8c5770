from labeling.models.cards import CardDraft, CardVersion
from labeling.models.challenges import Objection
from labeling.models.erasures import ErasedTexts, ErasedTicket, Erasure
from labeling.models.gold import GoldSet, GoldTicket
from labeling.models.imports import ImportDraft
from labeling.models.pools import Pool, Stratum
from labeling.models.results import Decision, Exposure, Result, SilverLabel
from labeling.models.rounds import Assignment, Item, Judgment, Labeler, Reuse, Revision, Round
from labeling.models.tickets import Column, Ticket

__all__ = [
    "Assignment",
    "CardDraft",
    "CardVersion",
    "Column",
    "Decision",
    "ErasedTexts",
    "ErasedTicket",
    "Erasure",
    "Exposure",
    "GoldSet",
    "GoldTicket",
    "ImportDraft",
    "Item",
    "Judgment",
    "Labeler",
    "Objection",
    "Pool",
    "Result",
    "Reuse",
    "Revision",
    "Round",
    "SilverLabel",
    "Stratum",
    "Ticket",
]
