"""Reading an answer that was given under an earlier card in terms of the latest."""

from collections.abc import Sequence
from dataclasses import dataclass

from labeling.card import OUT_OF_SCOPE, Card
from labeling.settling import Issues, Labels, Vote

Merges = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Edition:
    id: int  # rises with each version
    card: Card
    merges: Merges


@dataclass(frozen=True)
class CardHistory:
    editions: Sequence[Edition]  # oldest first

    @property
    def latest(self) -> Edition:
        return self.editions[-1]

    def until(self, number: int) -> "CardHistory":
        return CardHistory(self.editions[:number])

    def translate(self, vote: Vote, given_under: int) -> Vote:
        for edition in self.editions:
            if edition.id > given_under:
                vote = carry_over(vote, edition.card, edition.merges)
        return vote


def carry_over(vote: Vote, card: Card, merges: Merges) -> Vote:
    """Follows merges, then applies the card's precedence to the issues that were marked."""
    issues: Issues = {}
    labels: Labels = {}
    for question in card.questions:
        if question.key not in vote.labels:
            continue
        merged = merges.get(question.key, {})
        label = merged.get(vote.labels[question.key], vote.labels[question.key])
        marked = {merged.get(key, key) for key in vote.issues.get(question.key, [label])}
        in_scope = sorted(marked.intersection(question.label_keys))
        if question.precedence and in_scope:
            issues[question.key], labels[question.key] = in_scope, question.derive(in_scope)
        elif label in question.titles:
            issues[question.key] = [label] if label == OUT_OF_SCOPE else in_scope
            labels[question.key] = label
    return Vote(issues, labels, vote.unsure)
