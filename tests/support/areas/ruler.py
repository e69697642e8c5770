from labeling.actions.rounds import close_round
from labeling.queries.corrections import challenges
from tests.support.audiences import LEAD, READERS
from tests.support.challenges import challenge

ROUTES = {READERS: "history", LEAD: "silver new_challenge challenge rescore"}


def values(world, _):
    """A challenge that was closed at once, which leaves its tickets as they were."""
    if not challenges(world.project).exists():
        started = challenge(world, world.project.runs.get(number=1), whole=True)
        close_round(world.lead, world.project, started.number)
    return {"challenge.number": challenges(world.project).get().number}
