"""A project's card, now and before."""

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from labeling.card_changes import Change, card_changes
from labeling.card_history import CardHistory, Edition
from labeling.models import CardVersion, Decision, Judgment, Ticket
from labeling.models.cards import parse_card
from labeling.queries.tickets import BEING_LABELED
from labeling.settling import Issues, Vote
from workspace import sql
from workspace.errors import Conflict
from workspace.models import Project


def latest_card(project: Project) -> CardVersion | None:
    # Every judgment asks for this, so it is read without the ORM.
    query = "SELECT id, number, document FROM labeling_cardversion WHERE project_id = %s ORDER BY number DESC LIMIT 1"
    for pk, number, document in sql.run(query, project.pk):
        return CardVersion.from_db("default", ["id", "document", "number"], [pk, document, number])
    return None


def current_card(project: Project) -> CardVersion:
    version = latest_card(project)
    if version is None:
        raise Conflict("This project has no card yet. A lead writes it first.", needs="card")
    return version


def card_history(project: Project) -> CardHistory:
    versions = project.cards.order_by("number").values_list("pk", "document", "merges")
    return CardHistory([Edition(pk, parse_card(document), merges) for pk, document, merges in versions])


def changes_since(project: Project, number: int, until: int | None = None) -> list[Change]:
    """What was changed after that version, up to and including `until` or else the latest."""
    versions = list(project.cards.filter(number__gte=number).order_by("number"))
    return [
        change
        for old, new in pairwise(versions)
        if until is None or new.number <= until
        for change in card_changes(old.card, new.card, new.merges)
    ]


def answers_where(answers: QuerySet[Any], history: CardHistory, test: Callable[[Vote], bool]) -> QuerySet[Any]:
    """The judgments or decisions that pass the test when read in terms of the history's latest card."""
    passing: dict[int, list[Issues]] = defaultdict(list)
    for card, issues, labels in answers.values_list("card", "issues", "labels").distinct():
        if test(history.translate(Vote(issues, labels), card)):
            passing[card].append(issues)
    found = Q(pk__in=[])
    for card, marks in passing.items():
        found |= Q(card=card, issues__in=marks)
    return answers.filter(found)


def affected_tickets(project: Project, number: int) -> QuerySet[Ticket]:
    """Tickets on which somebody marked a label before this version changed its definition or tie-break."""
    affected = {pair for change in changes_since(project, number - 1, number) for pair in change.affects}
    history = card_history(project).until(number)

    def marking(answers: QuerySet[Any]) -> QuerySet[Any]:
        earlier = answers.filter(card__project=project, card__number__lt=number)
        return answers_where(earlier, history, lambda vote: any(key in vote.issues.get(q, ()) for q, key in affected))

    judged = Exists(marking(Judgment.objects.all()).filter(item=OuterRef("result__item")))
    ruled = Exists(marking(Decision.objects.all()).filter(pk=OuterRef("result__decision")))
    return project.tickets.filter(~BEING_LABELED, judged | ruled)
