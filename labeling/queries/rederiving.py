"""What a new card would do to the results that exist."""

from collections import Counter
from collections.abc import Iterator

from labeling.card import Card
from labeling.card_history import Merges, carry_over
from labeling.models import CardVersion, Judgment
from labeling.queries.cards import card_history
from labeling.queries.items import votes_on
from labeling.settling import NewResult, Standing, Status, Vote, decided, settle, settle_again, several_issues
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
            judgments = [carry_over(vote, card, merges) for vote in votes.get(item, ())]
            if decided_as:
                vote = Vote({}, labels)
                if decided_as == Status.ADJUDICATED:
                    vote = history.translate(Vote(ruling[1], ruling[2]), ruling[0])
                vote = carry_over(vote, card, merges)
                new = decided(card, Status(decided_as), vote.labels, several_issues([*judgments, vote]))
            else:
                kept = carry_over(Vote({}, labels), card, merges).labels
                new = settle_again(old._replace(labels=kept), settle(card, judgments))
            if new != old:
                yield old, NewResult(ticket, new, item, decision_id)


def result_shifts(project: Project, current: CardVersion, card: Card, merges: Merges) -> list[tuple[str, str, int]]:
    """How many results would go from what to what, in words, with the most frequent first."""
    shifts: Counter[tuple[str, str]] = Counter()
    for old, (_, new, *_) in rederived_results(project, current, card, merges):
        changed = {key for key in old.labels | new.labels if old.labels.get(key) != new.labels.get(key)}
        if changed or old.status != new.status:
            shifts[_in_words(old, current.card, changed), _in_words(new, card, changed)] += 1
    return [(before, after, count) for (before, after), count in shifts.most_common()]


def _in_words(standing: Standing, card: Card, questions: set[str]) -> str:
    named = [q.titles[standing.labels[q.key]] for q in card.questions if q.key in questions & standing.labels.keys()]
    return f"{standing.status.title}: {', '.join(named)}" if named else standing.status.title


def _derivation(card: Card) -> dict[str, tuple[str, ...]]:
    return {question.key: question.precedence for question in card.questions}
