"""Everything that is reported beside alpha, under one name."""

from labeling.stats.breakdown import LabelAgreement, RaterAgreement, by_label, by_rater
from labeling.stats.confusion import Confusion, Confusions, Swap, confusions
from labeling.stats.kappa import RaterPair, rater_pairs
from labeling.stats.reading import reading
from labeling.stats.summary import Summary, summarize

__all__ = [
    "Confusion",
    "Confusions",
    "LabelAgreement",
    "RaterAgreement",
    "RaterPair",
    "Summary",
    "Swap",
    "by_label",
    "by_rater",
    "confusions",
    "rater_pairs",
    "reading",
    "summarize",
]
