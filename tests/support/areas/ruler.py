from tests.support.audiences import LEAD

ROUTES = {LEAD: "silver"}
