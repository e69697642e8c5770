from tests.support.audiences import ANYONE, LABELERS, LEAD, MEMBERS, READERS, SIGNED_IN, SUBMITTERS

ROUTES = {
    frozenset(): "api_unknown",
    ANYONE: "api_schema api_docs",
    SIGNED_IN: "api_tokens api_token api_projects",
    MEMBERS: "api_project api_card api_card_version api_card_changes",
    LABELERS: "api_assignments api_judgment api_skip api_own_work api_acknowledgement",
    READERS: "api_plans api_plan api_runs api_run api_scorecard api_records api_record api_record_markdown",
    SUBMITTERS: """
        api_jobs api_job api_cancel_job api_gold_sets api_gold_set api_export api_download
        api_candidates api_endpoints api_endpoint api_run_endpoint
    """,
    LEAD: """
        api_members api_member api_password_link api_import_tickets api_import_labels api_tickets api_columns
        api_rounds api_round api_pause_round api_resume_round api_close_round api_agreement
        api_disputes api_decision api_another api_scored_tickets api_sign_record
    """,
}
_ANSWER = {"answers": {"queue": ["billing", "outage"]}}
BODIES = {
    "api_judgment": _ANSWER,
    "api_decision": _ANSWER | {"version": 1, "cause": "slip"},
    "api_acknowledgement": {"version": 1},
    "api_another": {"version": 1},
}


def values(world, user):
    return {"api_gold_set.name": "v1", "api_member.username": "agent-b", "api_password_link.username": "agent-b"}
