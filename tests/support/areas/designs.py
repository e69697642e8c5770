from evaluation.actions.designs import start_designed_round
from evaluation.designs.choice import Choice
from tests.support.audiences import LEAD, SUBMITTERS
from tests.support.designed import store

ROUTES = {SUBMITTERS: "designs pool_predictions", LEAD: "new_design design judge_comparison"}


def prepare(world):
    keys = list(world.project.tickets.values_list("key", flat=True))
    own = store(world, dict.fromkeys(keys, world.secret), "new")
    other = store(world, dict.fromkeys(keys, world.secret) | {"30": ""}, "old")
    start_designed_round(
        world.lead, world.project, Choice("comparison"), candidate=own, incumbent=other, size=1, seed=1
    )
