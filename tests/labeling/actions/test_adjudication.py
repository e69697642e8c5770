import pytest

from labeling.actions.adjudication import Ruling, Selection, ask_for_another_judgment, decide, draw_audit, open_docket
from labeling.models import Decision, Judgment
from labeling.queries.agreement import agreement_report
from labeling.queries.dispute_summary import summarize_disputes
from labeling.queries.scope import Pair, Scope
from workspace.actions.projects import deactivate_member
from workspace.errors import Conflict, Forbidden, Invalid

B_SAYS = {"Ticket 1": "outage", "Ticket 2": "security", "Ticket 3": "billing"}


@pytest.fixture
def disputed(team):
    """Tickets 1 and 2 are disputed, and 3 is agreed."""
    team.import_tickets(3)
    team.start_round()
    team.label(team.a, "billing")
    team.label(team.b, B_SAYS.get)
    return team


def cases(team, lead=None, **selection):
    return open_docket(lead or team.lead, team.project, Selection(**selection)).cases


def texts(found):
    return [case.ticket.text for case in found]


def test_only_disputes_wait_and_they_can_be_taken_by_pair(disputed):
    first, second = cases(disputed)

    assert texts([first, second]) == ["Ticket 1", "Ticket 2"]
    assert cases(disputed, after=first.id) == [second]
    assert texts(cases(disputed, pair=Pair("queue", "security", "billing"))) == ["Ticket 2"]


def test_a_case_is_the_same_whoever_said_what(team):
    team.import_tickets(2)
    team.start_round()
    team.label(team.a, lambda text: "billing" if text == "Ticket 1" else "outage")
    team.label(team.b, lambda text: "outage" if text == "Ticket 1" else "billing")

    first, second = cases(team)

    assert first.opinions == second.opinions
    assert "agent-" not in repr(first)


def test_a_decision_settles_the_ticket_and_keeps_its_reason(disputed):
    disputed.decide(1, ["billing", "outage"], cause="gap", note="Both are raised.")

    result = disputed.ticket(1).result
    assert (result.status, result.labels) == ("adjudicated", {"queue": "outage"})
    assert (result.decision.cause, result.decision.note) == ("gap", "Both are raised.")
    assert texts(cases(disputed)) == ["Ticket 2"]


@pytest.mark.parametrize(
    ("marks", "cause", "message"),
    [
        ("security", "slip", "overruling"),
        ("out_of_scope", "gap", "overruling"),
        ("billing", "", "cause"),
        ("billing", "confirmed", "another label"),
    ],
)
def test_a_decision_needs_a_fitting_reason(disputed, marks, cause, message):
    with pytest.raises(Invalid, match=message):
        disputed.decide(1, marks, cause=cause)


def test_two_leads_never_overwrite_each_other_and_a_retry_is_harmless(disputed):
    team, other = disputed, disputed.add("lead-2", "lead")
    case = cases(team)[0]
    mine = Ruling(case.version, {"queue": ["billing"]}, "slip")
    for _ in range(2):
        decide(team.lead, team.project, case.id, mine)

    with pytest.raises(Conflict, match="lead decided this ticket"):
        decide(other, team.project, case.id, Ruling(case.version, {"queue": ["outage"]}, "slip"))
    assert Decision.objects.get().labels == {"queue": "billing"}


def test_a_lead_decides_what_they_labeled_only_when_no_other_lead_can(team):
    team.import_tickets(2)
    team.start_round()
    team.label(team.lead, "billing")
    team.label(team.a, "outage")
    team.decide(1, "billing")
    other = team.add("lead-2", "lead")

    docket = open_docket(team.lead, team.project, Selection())
    assert (docket.cases, docket.for_other_leads) == ([], 1)
    with pytest.raises(Forbidden, match="another lead"):
        team.decide(2, "billing")
    team.decide(2, "outage", lead=other)

    facts = team.freeze(dev_share=0).facts
    assert (facts["decided_by_a_lead_who_labeled"], facts["judgments_by_leads"]) == (1, 2)


def test_a_tie_break_goes_to_someone_new_and_stays_out_of_agreement(disputed):
    team, third = disputed, disputed.add("agent-c")
    before = agreement_report(team.project, Scope())
    case = cases(team)[0]

    for _ in range(2):
        ask_for_another_judgment(team.lead, team.project, case.id, case.version)

    assert texts(cases(team)) == ["Ticket 2"]
    assert team.leases(team.a) == team.leases(team.lead) == []
    with pytest.raises(Conflict, match="2 disputes"):
        team.freeze()
    assert agreement_report(team.project, Scope()) == before
    assert list(team.label(third, "outage")) == ["Ticket 1"]
    assert sorted(opinion.tiebreak for opinion in cases(team)[0].opinions) == [False, False, True]
    assert agreement_report(team.project, Scope()) == before


def test_when_nobody_is_left_the_lead_decides(disputed):
    case = cases(disputed)[0]

    assert not case.may_ask_for_another
    with pytest.raises(Conflict, match="Nobody is left"):
        ask_for_another_judgment(disputed.lead, disputed.project, case.id, case.version)


def test_an_audit_confirms_or_corrects_agreed_tickets(team):
    team.import_tickets(5)
    team.start_round()
    for agent in (team.a, team.b):
        team.label(agent, "billing")

    assert draw_audit(team.lead, team.project, 2) == 2
    kept, changed = (case.ticket.text.removeprefix("Ticket ") for case in cases(team))
    team.decide(kept, "billing", cause="confirmed")
    team.decide(changed, "outage", note="Both missed the outage.")

    summary = summarize_disputes(team.project, team.lead)
    assert (summary.waiting, summary.audited, summary.audit_changed) == (0, 2, 1)
    assert [team.ticket(key).result.status for key in (kept, changed)] == ["agreed", "adjudicated"]
    assert draw_audit(team.lead, team.project, 10) == 3


def test_identical_texts_with_different_labels_are_decided_together(team):
    team.import_tickets([{"id": 1, "text": "No  LOGIN"}, {"id": 2, "text": "no login "}, {"id": 3, "text": "Other"}])
    team.settle({1: "outage", 2: "security", 3: "billing"})
    with pytest.raises(Conflict, match="2 tickets share a text"):
        team.freeze()

    (case,) = cases(team, identical=True)
    assert [opinion.labels["queue"] for opinion in case.opinions] == ["outage", "security"]
    team.decide(1, "security", identical=True)

    assert cases(team, identical=True) == []
    assert sorted(team.freeze(dev_share=0).tickets.values_list("key", "labels")) == [
        ("1", {"queue": "security"}),
        ("3", {"queue": "billing"}),
    ]


def test_a_ticket_that_is_still_being_labeled_is_neither_shown_nor_decided(team):
    team.import_tickets(1)
    team.settle({1: "billing"}, final="rule")
    team.start_round()
    team.label(team.a, "outage")

    assert cases(team, ticket=team.ticket(1).pk) == []
    with pytest.raises(Conflict, match="out for a blind judgment"):
        team.decide(1, "billing")
    assert Judgment.objects.count() == 1


def test_a_decision_on_identical_texts_does_not_overwrite_another_leads_on_one_of_them(team):
    other = team.add("lead-2", "lead")
    team.import_tickets([{"id": n, "text": "No login"} for n in (1, 2)])
    team.settle({1: "outage", 2: "security"})
    (case,) = cases(team, identical=True)
    team.decide(2, "billing", lead=other, note="It is about an invoice.")

    with pytest.raises(Conflict, match="lead-2 decided"):
        decide(team.lead, team.project, case.id, Ruling(case.version, {"queue": ["outage"]}, "slip", identical=True))


def test_a_tie_break_returns_to_the_lead_when_its_last_possible_judge_leaves(disputed):
    disputed.add("agent-c")
    case = cases(disputed)[0]
    ask_for_another_judgment(disputed.lead, disputed.project, case.id, case.version)

    deactivate_member(disputed.lead, disputed.project, "agent-c")

    assert texts(cases(disputed)) == ["Ticket 1", "Ticket 2"]


def test_a_correction_does_not_cancel_an_audit(team):
    team.import_tickets(1)
    team.start_round()
    team.label(team.a, "billing")
    (lease,) = team.label(team.b, "billing").values()
    draw_audit(team.lead, team.project, 1)

    team.submit(team.b, lease, "billing", note="An afterthought.")

    assert team.ticket(1).result.status == "audit"


def test_a_lead_who_saw_a_dispute_is_not_offered_its_twin(disputed):
    disputed.import_tickets([{"id": "twin", "text": "TICKET 1"}, {"id": "new", "text": "Another"}])
    cases(disputed)

    disputed.start_round()

    assert list(disputed.label(disputed.lead, "billing")) == ["Another"]
