from tests.support.audiences import LEAD, SUBMITTERS

ROUTES = {SUBMITTERS: "job cancel_job", LEAD: "import_tickets import_labels"}
