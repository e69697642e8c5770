"""What a new card would do to the results that exist."""

from collections.abc import Iterator

from labeling.card import Card
from labeling.card_history import Merges, carry_over
from labeling.models import CardVersion, Judgment
from labeling.queries.cards import card_history
from labeling.results import NewResult, votes_on
from labeling.settling import Standing, Status, Vote, decided, settle
from workspace import sql
from workspace.models import Project


def removed_labels(old: Card, new: Card) -> list[tuple[str, str]]:
    kept = {question.key: question.label_keys for question in new.questions}
    return [(q.key, key) for q in old.questions if q.key in kept for key in q.label_keys if key not in kept[q.key]]


def unmerged_labels(project: Project, old: Card, new: Card, merges: Merges) -> list[tuple[str, str]]:
    """The (question, label) pairs that are in use, and that the new card drops without a successor."""
    dropped = [(q, key) for q, key in removed_labels(old, new) if key not in merges.get(q, {})]
    if not dropped:
        return []
    history = card_history(project)
    used = {pair for labels in project.results.values_list("labels", flat=True).distinct() for pair in labels.items()}
    judged = Judgment.objects.filter(card__project=project).values_list("card", "issues", "labels").distinct()
    for card, issues, labels in judged:
        marked = history.translate(Vote(issues, labels), card).issues
        used |= {(question, key) for question, keys in marked.items() for key in keys}
    return [pair for pair in dropped if pair in used]


def rederived_results(
    project: Project, current: CardVersion, card: Card, merges: Merges
) -> Iterator[tuple[Standing, NewResult]]:
    """Each result that would change: as it stands, and as it would be."""
    if not merges and _derivation(current.card) == _derivation(card):
        return
    history = card_history(project)
    decision = ("decision", "decision__card", "decision__issues", "decision__labels")
    results = project.results.values_list("ticket", "item", "status", "labels", "several", "decided_as", *decision)
    for batch in sql.batches(results):
        items = [row[1] for row in batch if row[1] is not None]
        votes = votes_on(project, current, items) if items else {}
        for ticket, item, status, labels, several, decided_as, decision_id, *ruling in batch:
            old = Standing(Status(status), labels, several, decided_as)
            if decided_as:
                vote = Vote({}, labels)
                if decided_as == Status.ADJUDICATED:
                    vote = history.translate(Vote(ruling[1], ruling[2]), ruling[0])
                kept = carry_over(vote, card, merges).labels
                new = decided(card, Status(decided_as), kept, [key for key in several if key in kept])
            else:
                new = settle(card, [carry_over(vote, card, merges) for vote in votes[item]])
                if old.status == Status.AUDIT and new.status == Status.AGREED:
                    new = new._replace(status=Status.AUDIT)
            if new != old:
                yield old, NewResult(ticket, new, item, decision_id)


def _derivation(card: Card) -> dict[str, tuple[str, ...]]:
    return {question.key: question.precedence for question in card.questions}
