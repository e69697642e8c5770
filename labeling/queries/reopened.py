"""The tickets of a gold set that are no longer settled. They are found from their side, because they are few."""

from labeling.models import GoldSet, Item
from labeling.settling import SETTLED, Status
from workspace import sql


def reopened_keys(gold: GoldSet, split: str) -> set[str]:
    being_labeled = Item.objects.filter(project=gold.project_id, open=True).values("ticket")
    undecided = gold.project.results.filter(status__in=[each for each in Status if each not in SETTLED]).values(
        "ticket"
    )
    frozen = gold.tickets.filter(split=split).values_list("key")
    sides = frozen.filter(ticket__in=being_labeled), frozen.filter(ticket__in=undecided)
    return {key for side in sides for (key,) in sql.raw_rows(side)}
