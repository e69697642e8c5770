from tests.support.audiences import LEAD, SUBMITTERS

ROUTES = {SUBMITTERS: "gold_sets gold_set export download", LEAD: "freeze"}
