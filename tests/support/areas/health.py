from tests.support.audiences import ANYONE
from workspace.jobs.queue import announce_worker

ROUTES = {ANYONE: "health ready"}


def prepare(world):
    announce_worker()
