"""What a ticket's judgments add up to."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # The models import this file, and most commands need no card.
    from labeling.card import Card

Labels = dict[str, str]
Issues = dict[str, list[str]]


class Status(StrEnum):
    AGREED = "agreed"
    ADJUDICATED = "adjudicated"
    HUMAN = "human"
    RULE = "rule"
    MODEL = "model"
    DIFFER = "differ"
    UNSURE = "unsure"
    ALONE = "alone"
    AUDIT = "audit"
    CONTRARY = "contrary"
    INCOMPLETE = "incomplete"

    @property
    def title(self) -> str:  # type: ignore[override]
        return _TITLES[self]


_TITLES = {
    Status.AGREED: "Agreed",
    Status.ADJUDICATED: "Adjudicated",
    Status.HUMAN: "Imported, made by people",
    Status.RULE: "Imported, made by rules",
    Status.MODEL: "Imported, made by a model",
    Status.DIFFER: "The judgments differ",
    Status.UNSURE: "Someone was unsure",
    Status.ALONE: "No second judgment",
    Status.AUDIT: "Drawn for an audit",
    Status.CONTRARY: "Contradicts its earlier label",
    Status.INCOMPLETE: "A question has no label yet",
}

FINAL = (Status.HUMAN, Status.RULE, Status.MODEL)
SETTLED = (Status.AGREED, Status.ADJUDICATED, *FINAL)
DISPUTED = (Status.DIFFER, Status.UNSURE, Status.ALONE, Status.AUDIT, Status.CONTRARY)
MACHINE_MADE = (Status.RULE, Status.MODEL)


class Vote(NamedTuple):
    issues: Issues
    labels: Labels
    unsure: bool = False


class Standing(NamedTuple):
    status: Status
    labels: Labels
    several: list[str]
    decided_as: str = ""  # a decided status, remembered while a question has no label


class NewResult(NamedTuple):
    ticket: int
    standing: Standing
    item: int | None = None
    decision: int | None = None


def settle(card: "Card", votes: Sequence[Vote]) -> Standing:
    """Agreed needs two judgments or more on every question, all alike, and nobody unsure."""
    given = {q.key: [vote.labels[q.key] for vote in votes if q.key in vote.labels] for q in card.questions}
    agreed = {key: labels[0] for key, labels in given.items() if len(labels) > 1 and len(set(labels)) == 1}
    if any(len(set(labels)) > 1 for labels in given.values()):
        status = Status.DIFFER
    elif any(vote.unsure for vote in votes):
        status = Status.UNSURE
    elif len(agreed) == len(given):
        status = Status.AGREED
    elif agreed and not any(len(labels) == 1 for labels in given.values()):
        status = Status.INCOMPLETE
    else:
        status = Status.ALONE
    return Standing(status, agreed, several_issues(votes))


def settle_again(old: Standing, new: Standing) -> Standing:
    """When the same judgments are read anew: agreement does not answer what a lead was asked to look at."""
    if old.status == Status.AUDIT and new.status == Status.AGREED:
        return new._replace(status=old.status)
    if old.status == Status.CONTRARY:
        return new._replace(status=old.status, labels=new.labels | old.labels)
    return new


def succeed(old: Standing, new: Standing, votes: Sequence[Vote]) -> Standing | None:
    """What a later round makes of an earlier result. None leaves that result as it is.

    A full round replaces it, unless it only set out to fill in a question. People's labels are never dropped for less.
    """
    by_people = old.status == Status.AGREED or old.decided_as in (Status.ADJUDICATED, Status.HUMAN)
    cut_short = new.status == Status.ALONE and old.status in SETTLED
    filling_in = new.status == Status.AGREED and old.status == Status.INCOMPLETE
    if not (by_people and (cut_short or filling_in)):
        return new
    if any(vote.labels.get(key, label) != label for vote in votes for key, label in old.labels.items()):
        return Standing(Status.CONTRARY, new.labels | old.labels, new.several)
    return None if cut_short else new


def upheld(earlier: Labels, votes: Sequence[Vote], overlap: int) -> Labels:
    """What a challenge's judges make of a gold label with no lead's help: it stands unless most give one other."""
    given = Counter(pair for vote in votes for pair in vote.labels.items())
    return earlier | {question: label for (question, label), count in given.items() if 2 * count > overlap}


def decided(card: "Card", status: Status, labels: Labels, several: list[str]) -> Standing:
    """The standing of labels that a lead chose or a file gave as final."""
    complete = all(question.key in labels for question in card.questions)
    return Standing(status if complete else Status.INCOMPLETE, labels, several, status.value)


def several_issues(votes: Sequence[Vote]) -> list[str]:
    return sorted({key for vote in votes for key, marked in vote.issues.items() if len(marked) > 1})


def as_issues(labels: Labels) -> Issues:
    """The marks behind labels that came without any."""
    return {question: [label] for question, label in labels.items()}
