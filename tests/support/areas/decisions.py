from tests.support.audiences import LEAD, READERS

ROUTES = {READERS: "records record record_file provenance", LEAD: "sign_record"}
