from tests.support.audiences import LEAD, READERS, SUBMITTERS

ROUTES = {
    READERS: "plans plan plan_yaml runs scorecard scorecard_slices",
    SUBMITTERS: "new_run endpoints new_endpoint endpoint run_again unanswered",
    LEAD: "new_plan scorecard_tickets planner top_up start_top_up",
}
