"""Every route, and who may reach it. A new route fails the access and blindness tests until it is listed here."""

from django.urls import URLResolver, get_resolver, reverse

LEAD = frozenset({"lead"})
LABELERS = LEAD | {"agent"}
SUBMITTERS = LEAD | {"engineer"}
READERS = SUBMITTERS | {"viewer"}
MEMBERS = READERS | LABELERS
SIGNED_IN = MEMBERS | {"outsider", "administrator"}
ANYONE = SIGNED_IN | {"signed out"}

_BY_AUDIENCE = {
    ANYONE: "health sign_in welcome",
    SIGNED_IN: "projects account new_token revoke_token sign_out",
    frozenset({"administrator"}): "join",
    MEMBERS: "overview card card_version card_yaml api_card api_card_changes",
    LABELERS: "label api_assignments api_judgment api_skip api_own_work api_acknowledgement",
    READERS: "plans plan plan_yaml runs scorecard scorecard_slices records record record_file",
    SUBMITTERS: """
        gold_sets gold_set export download job cancel_job new_run
        endpoints new_endpoint endpoint run_again unanswered
    """,
    LEAD: """
        edit_card publish_card discard_card tickets ticket make_example columns import_tickets import_labels
        rounds new_round pause_round close_round agreement disputes adjudicate api_disputes api_decision api_another
        freeze new_plan scorecard_tickets members password_link deactivate audit_trail
        planner top_up start_top_up sign_record
    """,
}
AUDIENCE = {name: audience for audience, names in _BY_AUDIENCE.items() for name in names.split()}
_ANSWER = {"answers": {"queue": ["billing", "outage"]}}
BODIES = {
    "api_judgment": _ANSWER,
    "api_decision": _ANSWER | {"version": 1, "cause": "slip"},
    "api_acknowledgement": {"version": 1},
    "api_another": {"version": 1},
}


def routes(patterns=None, parameters=()):
    """Each route's name, with the names of the parameters in its address."""
    found = {}
    for each in get_resolver().url_patterns if patterns is None else patterns:
        own = (*parameters, *each.pattern.converters)
        found |= routes(each.url_patterns, own) if isinstance(each, URLResolver) else {each.name: own}
    return found


def address(name, values):
    """`values` are by parameter name, or by “route.parameter”. Any other parameter is 1."""
    chosen = {key: values.get(f"{name}.{key}", values.get(key, 1)) for key in routes()[name]}
    return reverse(name, kwargs=chosen)
