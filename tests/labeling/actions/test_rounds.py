from datetime import date

import pytest

from labeling.queries.populations import Population
from tests.support.team import Team
from workspace.errors import Conflict, Forbidden, Invalid


def drawn(round_):
    return list(round_.items.order_by("pk").values_list("ticket__key", flat=True))


def test_a_seed_draws_the_same_tickets_whatever_their_order_in_the_file(team):
    rows = [{"id": n, "text": f"Ticket {n}"} for n in range(100)]
    reordered, reseeded = Team(name="reordered"), Team(name="reseeded")
    for each, file in ((team, rows), (reordered, rows[::-1]), (reseeded, rows)):
        each.import_tickets(file)

    sample = drawn(team.start_round(size=10, seed=5))

    assert len(set(sample)) == 10
    assert drawn(reordered.start_round(size=10, seed=5)) == sample
    assert drawn(reseeded.start_round(size=10, seed=6)) != sample


def test_a_round_draws_what_needs_peoples_labels(team):
    team.import_tickets(4)
    team.settle({1: "billing"})
    team.settle({2: "billing"}, final="rule")
    team.import_labels([{"id": 3, "rater": "r1", "label": "billing"}])

    assert sorted(drawn(team.start_round(size=50))) == ["2", "4"]
    with pytest.raises(Conflict, match="No ticket is left"):
        team.start_round()


def test_blind_labels_replace_machine_made_ones(team):
    team.import_tickets(1)
    team.settle({1: "billing"}, final="model")
    team.start_round()

    for agent in (team.a, team.b):
        team.label(agent, "outage")

    result = team.ticket(1).result
    assert (result.status, result.labels, result.decided_as) == ("agreed", {"queue": "outage"}, "")


@pytest.mark.parametrize(
    ("population", "expected"),
    [
        (Population(first_day=date(2026, 3, 2), last_day=date(2026, 3, 3)), ["2", "3"]),
        (Population(words="ÉCHEC paiement"), ["1"]),
        (Population(words="100%"), ["3"]),
        (Population(column="channel", value="chat"), ["1", "4"]),
    ],
)
def test_a_population_narrows_the_draw_and_is_recorded(team, population, expected):
    team.import_tickets(
        [
            {"id": 1, "text": "Paiement: échec", "date": "2026-03-01 23:59", "channel": "chat"},
            {"id": 2, "text": "échec", "date": "2026-03-02 00:00", "channel": "Chat"},
            {"id": 3, "text": "100% down", "date": "2026-03-03 23:59", "channel": ',"channel":"chat"'},
            {"id": 4, "text": "1000 errors", "date": "2026-03-04 00:00", "channel": "chat"},
        ]
    )

    round_ = team.start_round(population=population)

    round_.refresh_from_db()
    assert sorted(drawn(round_)) == expected
    assert round_.design["population"] == len(expected)
    assert round_.design["filter"]


def test_a_lead_who_chose_by_a_hidden_column_is_not_offered_those_tickets(team):
    other = team.add("lead-2", "lead")
    team.import_tickets([{"id": 1, "text": "Help", "old_queue": "needle"}])

    team.start_round(population=Population(column="old_queue", value="needle"))

    assert team.leases(team.lead) == []
    assert len(team.leases(other)) == 1
    assert "needle" in team.client(team.lead).get(team.url("rounds")).text
    assert "needle" not in team.client(other).get(team.url("rounds")).text


def test_in_a_pilot_every_agent_labels_everything(team):
    agents = [team.a, team.b, team.add("agent-c")]
    team.import_tickets(7)

    team.start_round(pilot=True, agents_only=True)

    assert team.leases(team.lead) == []
    assert [len(team.label(agent, "billing")) for agent in agents] == [7, 7, 7]
    assert team.project.results.filter(status="agreed").count() == 7


@pytest.mark.parametrize("options", [{"size": 0}, {"overlap": 0}, {"overlap": 101}, {"seed": -1}])
def test_a_senseless_round_is_refused(team, options):
    team.import_tickets(1)

    with pytest.raises(Invalid):
        team.start_round(**options)


def test_an_agent_cannot_start_a_round(team):
    team.import_tickets(1)
    team.lead = team.a

    with pytest.raises(Forbidden):
        team.start_round()
