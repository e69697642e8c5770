import pytest

from labeling import blind
from labeling.actions.adjudication import Selection, open_docket
from labeling.actions.cards import publish_card
from labeling.actions.leases import acknowledge_card, take_assignments
from labeling.actions.table_exports import request_table
from labeling.card import Card
from labeling.models import Judgment
from tests.support.team import CARD, TWO_QUESTIONS, Team
from workspace.errors import Conflict, Invalid
from workspace.jobs.runner import wait_for


@pytest.fixture
def lease(team):
    team.import_tickets(1)
    team.start_round()
    return team.leases(team.a)[0]


def test_agreement_is_on_the_label_that_precedence_gives(team, lease):
    labels, _ = team.submit(team.a, lease, ["billing", "outage"])
    team.label(team.b, "outage")

    result = team.ticket(1).result
    assert labels == {"queue": "outage"}
    assert (result.status, result.labels, result.several) == ("agreed", {"queue": "outage"}, ["queue"])


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        ([], "at least one"),
        (["refund"], "not a label"),
        (["billing", "out_of_scope"], "no other label"),
        ({"queue": ["billing"], "urgency": ["high"]}, "no question"),
    ],
)
def test_a_bad_answer_is_refused_and_the_lease_stays(team, lease, marks, cause):
    with pytest.raises(Invalid, match=cause):
        team.submit(team.a, lease, marks)

    assert team.leases(team.a) == [lease]


@pytest.mark.parametrize("marks", ["billing", {}])
def test_being_unsure_sends_the_ticket_to_the_lead(team, lease, marks):
    team.submit(team.a, lease, marks, unsure=True)
    team.label(team.b, "billing")

    assert team.ticket(1).result.status == "unsure"


def test_two_people_can_agree_that_a_ticket_is_out_of_scope(team, lease):
    team.submit(team.a, lease, "out_of_scope", reason="Spam")
    team.label(team.b, "out_of_scope")

    assert team.ticket(1).result.labels == {"queue": "out_of_scope"}
    assert Judgment.objects.get(rater="agent-a").reason == "Spam"


def test_a_slip_can_be_corrected_after_the_ticket_closed_and_its_history_stays(team, lease):
    team.submit(team.a, lease, "outage", note="first\0thought")
    team.label(team.b, "billing")
    assert team.ticket(1).result.status == "differ"

    team.submit(team.a, lease, "billing")

    (revision,) = Judgment.objects.get(rater="agent-a").revisions.all()
    assert (revision.labels, revision.note) == ({"queue": "outage"}, "first\ufffdthought")
    assert team.ticket(1).result.status == "agreed"


@pytest.mark.parametrize(
    "see",
    [
        lambda team: open_docket(team.lead, team.project, Selection(ticket=team.ticket(1).pk)),
        lambda team: team.client(team.lead).get(team.url("tickets")),
        lambda team: team.freeze(),
        lambda team: wait_for(request_table(team.lead, team.project, "judgments", "csv")),
    ],
)
def test_a_correction_is_refused_once_the_result_has_been_seen(team, lease, see):
    team.submit(team.a, lease, "billing")
    team.label(team.b, "billing")
    see(team)

    with pytest.raises(Conflict, match="has been seen"):
        team.submit(team.a, lease, "outage")
    assert team.submit(team.a, lease, "billing")[0] == {"queue": "billing"}


def test_empty_and_over_long_tickets_come_marked(team):
    team.import_tickets([{"id": 1, "text": " "}, {"id": 2, "text": "x" * 501}, {"id": 3, "text": "x" * 500}])
    team.start_round()

    flags = {len(lease.ticket.text.strip()): lease.ticket.flag for lease in team.leases(team.a)}

    assert flags == {0: "empty", 501: "too_long", 500: None}


def test_a_new_card_is_acknowledged_and_answers_keep_the_version_they_were_given_under(team):
    team.import_tickets(3)
    team.start_round()
    first, in_flight, later = team.leases(team.a)
    team.submit(team.a, first, "billing")
    publish_card(team.lead, team.project, Card.from_data(CARD | {"task": "Route it well."}))

    _, desk = team.submit(team.a, in_flight, "billing")
    assert (desk.work, desk.assignments) == ("card_changed", [])
    assert take_assignments(team.b, team.project).work == "open"
    acknowledge_card(team.a, team.project, 2)
    team.submit(team.a, later, "billing")

    assert list(Judgment.objects.order_by("pk").values_list("card__number", flat=True)) == [1, 1, 2]


def test_progress_counts_a_persons_own_work_and_no_namesake_in_a_file(team):
    team.import_tickets(4)
    team.import_labels([{"id": 4, "rater": "agent-a", "label": "billing"}])
    team.start_round()
    for lease, seconds in zip(team.leases(team.a), (4, 10, 90), strict=True):
        team.submit(team.a, lease, "billing", seconds=seconds)
    team.label(team.b, "outage")

    assert blind.own_progress(team.project, team.a) == blind.Progress(judged=3, today=3, median_seconds=10)


def test_a_judgment_takes_a_fixed_number_of_queries(team, django_assert_max_num_queries):
    team.import_tickets(60)
    team.start_round()
    team.label(team.a, "billing")
    lease = team.leases(team.b)[0]

    with django_assert_max_num_queries(24):
        team.submit(team.b, lease, "billing")


@pytest.mark.django_db
def test_out_of_scope_holds_for_the_whole_ticket():
    team = Team(TWO_QUESTIONS)
    team.import_tickets(1)
    team.start_round()
    (lease,) = team.leases(team.a)

    with pytest.raises(Invalid, match="as a whole"):
        team.submit(team.a, lease, {"queue": ["out_of_scope"], "urgency": ["low"]})
    assert team.submit(team.a, lease, "out_of_scope")[0] == {"queue": "out_of_scope", "urgency": "out_of_scope"}


def test_a_misspelled_field_is_refused_rather_than_ignored(team, lease):
    body = {"answers": {"queue": ["billing"]}, "unsrue": True}

    reply = team.client(team.a).post(f"/api/v1/assignments/{lease.id}/judgment/", body, "application/json")

    assert reply.status_code == 400
    assert "unsrue" in reply.json()["error"]["problems"][0]["message"]
