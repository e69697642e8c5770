import io

from tests.support.areas import ruler
from tests.support.audiences import ANYONE, LABELERS, LEAD, MEMBERS, READERS, SIGNED_IN, SUBMITTERS
from workspace.errors import Invalid
from workspace.jobs.files import store_file

ROUTES = {
    frozenset(): "api_unknown",
    ANYONE: "api_schema api_docs",
    SIGNED_IN: "api_tokens api_token api_projects",
    MEMBERS: "api_project api_card api_card_version api_card_changes",
    LABELERS: "api_assignments api_judgment api_skip api_own_work api_acknowledgement",
    READERS: """
        api_plans api_plan api_runs api_run api_scorecard api_slices api_provenance
        api_records api_record api_record_markdown api_history
    """,
    SUBMITTERS: """
        api_jobs api_job api_cancel_job api_gold_sets api_gold_set api_export api_download
        api_candidates api_endpoints api_endpoint api_run_endpoint api_pool_predictions
    """,
    LEAD: """
        api_members api_member api_password_link api_import_tickets api_import_labels api_tickets api_columns
        api_rounds api_round api_pause_round api_resume_round api_close_round api_agreement
        api_disputes api_decision api_another api_import_problems api_scored_tickets api_sign_record
        api_silver api_export_table api_import_gold_set api_erasure_preview api_erasures api_erasure
        api_rescore api_start_challenge api_challenge api_finish_challenge
        api_designs api_design_preview api_design api_draw_more api_judge_comparison api_top_up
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
    challenge = ruler.values(world, user)["challenge.number"]
    problems = store_file("problems.csv", io.BytesIO(b"row,id,problem"))
    refused = {"kind": "import_tickets", "state": "failed", "params": {}, "result": Invalid("Bad rows.").as_json()}
    return {
        **dict.fromkeys(["api_challenge.number", "api_finish_challenge.number"], challenge),
        "api_gold_set.name": "v1",
        "api_member.username": "agent-b",
        "api_password_link.username": "agent-b",
        "api_import_problems.job": world.project.jobs.create(user=user, download=problems, **refused).pk,
    }
