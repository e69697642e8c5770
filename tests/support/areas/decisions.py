from tests.support.audiences import LEAD, READERS

ROUTES = {READERS: "records record record_file", LEAD: "sign_record"}
