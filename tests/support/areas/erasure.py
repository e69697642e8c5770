from tests.support.audiences import LEAD
from tests.support.erasing import erase

ROUTES = {LEAD: "erasures erasure"}


def prepare(world):
    world.import_tickets([{"id": "gone", "text": "Please forget me."}])
    erase(world, "gone")
