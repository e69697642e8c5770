from tests.support.audiences import LEAD

ROUTES = {LEAD: "freeze_preview"}
