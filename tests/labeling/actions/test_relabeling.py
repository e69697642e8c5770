"""What a later round does to labels that people had already given."""

import pytest

from labeling.actions.adjudication import Selection, open_docket
from labeling.actions.cards import publish_card
from labeling.actions.judgments import skip_assignment
from labeling.actions.leases import acknowledge_card
from labeling.actions.rounds import close_round
from labeling.card import Card
from labeling.queries.populations import Population
from tests.support.team import CARD, TWO_QUESTIONS


def publish(team, card):
    number = publish_card(team.lead, team.project, Card.from_data(card)).number
    for agent in (team.a, team.b):
        acknowledge_card(agent, team.project, number)


def standing(team):
    result = team.ticket(1).result
    return result.status, result.labels


@pytest.fixture
def decided(team):
    team.import_tickets(1)
    team.start_round()
    team.label(team.a, "billing")
    team.label(team.b, "security")
    team.decide(1, "security")
    return team


@pytest.fixture
def affected(decided):
    card = Card.from_data(CARD).as_data()
    card["questions"][0]["labels"][0]["definition"] = "About invoices."
    publish(decided, card)
    decided.start_round(population=Population(affected_by=2))
    return decided


@pytest.mark.parametrize(("queue", "status"), [("security", "agreed"), ("billing", "contrary")])
def test_filling_in_a_new_question_does_not_undo_a_decision(decided, queue, status):
    publish(decided, TWO_QUESTIONS)
    decided.start_round()

    for agent in (decided.a, decided.b):
        decided.label(agent, {"queue": [queue], "urgency": ["low"]})

    assert standing(decided) == (status, {"queue": "security", "urgency": "low"})


def test_a_full_round_under_a_changed_definition_replaces_the_decision(affected):
    for agent in (affected.a, affected.b):
        affected.label(agent, "billing")

    assert standing(affected) == ("agreed", {"queue": "billing"})


@pytest.mark.parametrize("judged", [True, False])
def test_a_round_that_is_cut_short_leaves_the_decision(affected, judged):
    if judged:
        affected.label(affected.a, "security")
    else:
        skip_assignment(affected.a, affected.leases(affected.a)[0].id)

    close_round(affected.lead, affected.project, 2)

    assert standing(affected) == ("adjudicated", {"queue": "security"})


def test_one_contrary_judgment_reopens_the_ticket_with_its_earlier_label_in_view(affected):
    affected.label(affected.a, "outage")

    close_round(affected.lead, affected.project, 2)

    (case,) = open_docket(affected.lead, affected.project, Selection()).cases
    assert [opinion.labels["queue"] for opinion in case.opinions] == ["outage", "security"]
    assert affected.decide(1, "security") == {"queue": "security"}


def test_a_slip_can_be_corrected_although_an_earlier_result_was_seen(affected):
    (lease,) = affected.label(affected.a, "outage").values()
    affected.label(affected.b, "billing")

    affected.submit(affected.a, lease, "billing")

    assert standing(affected) == ("agreed", {"queue": "billing"})


def test_a_freeze_says_that_it_takes_the_earlier_labels(affected):
    affected.freeze()

    (note,) = affected.project.jobs.get(kind="freeze").result["notes"]
    assert note == "The set takes the earlier labels of 1 ticket in an open round."


def test_final_labels_outlast_a_round_that_is_closed_half_done(team):
    team.import_tickets(1)
    team.start_round()
    team.label(team.a, "billing")
    team.settle({1: "billing"})

    close_round(team.lead, team.project, 1)

    assert standing(team) == ("human", {"queue": "billing"})
