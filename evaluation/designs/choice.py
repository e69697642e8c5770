"""What a lead chooses of a design."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from evaluation.designs.layouts import MOST_STRATA
from workspace.errors import Invalid

COMPARISON, CONFIDENCE, LABEL, KEYWORDS, SLICE = "comparison", "confidence", "label", "keywords", "slice"
MOST_FACTOR = 100
_MOST_KEYWORDS, _LONGEST_KEYWORD = 200, 80


class Way(NamedTuple):
    title: str
    explanation: str
    takes: tuple[str, ...]  # of the fields of `Choice` that not every design has
    predicted: bool = True  # whether predictions make its strata


WAYS = {
    COMPARISON: Way(
        "Comparison",
        "Labels only tickets on which two candidates differ. It shows whether one is no less accurate, and no more.",
        ("margin", "threshold"),
    ),
    CONFIDENCE: Way("By confidence", "Labels more of the tickets that the candidate is unsure of.", ()),
    LABEL: Way(
        "By predicted label",
        "Labels more of the tickets that were given a rare label, which narrows its precision most.",
        ("oversample", "factor"),
    ),
    KEYWORDS: Way(
        "By keywords", "Labels more of the tickets that hold any of some words.", ("keywords", "factor"), False
    ),
    SLICE: Way(
        "By slice", "Gives each slice its share of the labels, or more.", ("column", "oversample", "factor"), False
    ),
}


@dataclass(frozen=True)
class Choice:
    by: str
    question: str = ""
    margin: float = 0.01  # the fall in accuracy that a comparison allows
    threshold: float | None = None
    keywords: tuple[str, ...] = ()
    column: str = ""
    oversample: tuple[str, ...] = ()  # labels, or values of the column
    factor: float = 5
    first_day: date | None = None
    last_day: date | None = None
    keep_duplicates: bool = False

    def __post_init__(self) -> None:
        if self.by not in WAYS:
            raise Invalid(f"A design is one of: {', '.join(WAYS)}.")
        for name in ("keywords", "column"):
            if name in self.way.takes and not getattr(self, name):
                raise Invalid(f"Give the {name} that the strata come from.")
        for name in ("threshold", "keywords", "column", "oversample"):
            if getattr(self, name) and name not in self.way.takes:
                raise Invalid(f"A design {self.way.title.lower()} takes no “{name}”.")
        usable = all(word.isprintable() and 0 < len(word.strip(" ,")) <= _LONGEST_KEYWORD for word in self.keywords)
        if not usable or len(self.keywords) > _MOST_KEYWORDS:
            raise Invalid(f"Give up to {_MOST_KEYWORDS} keywords, each of 1 to {_LONGEST_KEYWORD} characters.")
        if not 0 <= self.margin < 1 or not 0 <= (self.threshold or 0) <= 1:
            raise Invalid("A margin and a threshold each lie between 0 and 1, such as 0.01 and 0.8.")
        if not 1 <= self.factor <= MOST_FACTOR or len(self.oversample) >= MOST_STRATA:
            raise Invalid(f"Oversample at most {MOST_STRATA - 1} values, by a factor of 1 to {MOST_FACTOR}.")

    @property
    def way(self) -> Way:
        return WAYS[self.by]
