from tests.support.audiences import LABELERS, LEAD, MEMBERS

ROUTES = {
    MEMBERS: "api_card api_card_changes",
    LABELERS: "api_assignments api_judgment api_skip api_own_work api_acknowledgement",
    LEAD: "api_disputes api_decision api_another",
}
_ANSWER = {"answers": {"queue": ["billing", "outage"]}}
BODIES = {
    "api_judgment": _ANSWER,
    "api_decision": _ANSWER | {"version": 1, "cause": "slip"},
    "api_acknowledgement": {"version": 1},
    "api_another": {"version": 1},
}
