"""The judgments that an item has, and who could still add one."""

from collections import defaultdict
from collections.abc import Sequence

import orjson
from django.db.models import QuerySet

from labeling.models import Assignment, CardVersion, Exposure, Item
from labeling.queries.cards import card_history
from labeling.settling import Vote
from workspace import sql
from workspace.models import Project, Role, User


def votes_on(project: Project, current: CardVersion, items: Sequence[int]) -> dict[int, list[Vote]]:
    """The judgments of a batch of items, in terms of the current card."""
    rows = sql.run(
        f"""SELECT item_id, card_id, issues, labels, unsure FROM labeling_judgment
            WHERE item_id IN ({sql.marks(len(items))})""",
        *items,
    )
    history = card_history(project) if any(row[1] != current.pk for row in rows) else None
    votes: dict[int, list[Vote]] = defaultdict(list)
    for item, card, issues, labels, unsure in rows:
        vote = Vote(orjson.loads(issues), orjson.loads(labels), bool(unsure))
        votes[item].append(history.translate(vote, card) if history else vote)
    return votes


def possible_judges(project: Project, item: Item) -> QuerySet[User]:
    """Who could still give this item a blind judgment. A lead counts only if they label in its round."""
    members = project.members.filter(active=True)
    people = members.filter(role=Role.AGENT)
    if not item.round.agents_only:
        joined = Assignment.objects.filter(item__round=item.round_id).values("user")
        people |= members.filter(role=Role.LEAD, user__in=joined)
    done = item.assignments.exclude(state=Assignment.State.LEASED).values("user")
    exposed = Exposure.objects.filter(ticket=item.ticket_id).values("user")
    return User.objects.filter(pk__in=people.values("user")).exclude(pk__in=done).exclude(pk__in=exposed)
