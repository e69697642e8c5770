import pytest
from scipy.stats import binomtest

from labeling.actions.ticket_import import choose_columns
from labeling.queries.populations import Population
from labeling.queries.silver import Silver, silver_report
from tests.support.challenges import B, O, S, judge
from tests.support.scored import read, words
from tests.support.team import Team
from tests.support.world import undone
from workspace.errors import Invalid

RULES = [B, B, B, B, O, O]
BLIND = [B, B, B, S, O, B]
ROUTED = Silver("routed")


def with_column(team, values):
    team.import_tickets([{"id": n, "text": f"Ticket {n}", "routed": value} for n, value in enumerate(values, 1)])


def labeled(team, labels=BLIND):
    team.start_round()
    judge(team, labels)


def counts(share):
    return share["numerator"], share["denominator"]


@pytest.mark.parametrize("silver", [ROUTED, Silver(source="rule")])
def test_each_label_has_its_counts_and_an_exact_interval(team, silver):
    with_column(team, RULES)
    team.settle(dict(enumerate(RULES, 1)), final="rule")
    labeled(team)

    found = silver_report(team.project, silver)

    assert counts(found["held"]) == (4, 6)
    assert (found["held"]["low"], found["held"]["high"]) == pytest.approx(tuple(binomtest(4, 6).proportion_ci()))
    by_label = {row["label"]: (counts(row["held"]), counts(row["found"])) for row in found["labels"]}
    assert by_label == {B: ((3, 4), (3, 4)), O: ((1, 2), (1, 1)), S: ((0, 0), (0, 1))}


def test_values_that_name_no_label_are_listed_and_can_be_mapped(team):
    with_column(team, ["BILLING", "Tier 2", "Tier 2", ""])
    labeled(team, [B, O, B, B])

    assert "1 of 1 ticket." in words(read(team, team.lead, "silver"))
    assert "Left out: 2 tickets whose value names no label" in words(read(team, team.lead, "silver"))
    assert "2 of 3 tickets" in words(read(team, team.lead, "silver", **{"map.Tier 2": O}))


def test_a_label_that_a_lead_changed_with_the_column_in_view_counts_as_it_was_given_blind(team):
    with_column(team, RULES)
    labeled(team)

    team.decide(4, B, note="The rules say so.")

    assert counts(silver_report(team.project, ROUTED)["held"]) == (4, 6)


def test_imported_labels_and_a_column_that_labelers_see_are_no_measure(team):
    with_column(team, RULES)
    team.import_labels([{"id": 1, "rater": rater, "label": B} for rater in "xy"])
    team.settle({2: B})
    assert counts(silver_report(team.project, ROUTED)["held"]) == (0, 0)

    choose_columns(team.lead, team.project, [team.project.columns.get().pk], [])
    with pytest.raises(Invalid, match="not blind"):
        silver_report(team.project, ROUTED)


def test_the_page_tells_nothing_of_tickets_that_are_open_or_in_dispute(db):
    def page(secret):
        with undone():
            team = Team()
            with_column(team, [B, secret, secret])
            team.start_round(population=Population(words="1"))
            judge(team, [B])
            team.start_round(population=Population(words="2"))
            team.label(team.a, O), team.label(team.b, S)
            team.start_round()
            team.label(team.a, O)
            return words(read(team, team.lead, "silver"))

    assert page(O) == page("a private value")
    assert "1 of 1 ticket." in page(O)


def test_a_lead_who_read_the_counts_is_not_offered_a_counted_text(team):
    team.import_tickets([{"id": 1, "text": "Ticket 1", "routed": B}])
    labeled(team)
    team.import_tickets([{"id": 2, "text": "Ticket 1", "routed": B}, {"id": 3, "text": "Ticket 3", "routed": B}])
    team.start_round()
    assert len(team.leases(team.lead)) == 2

    read(team, team.lead, "silver")

    assert [lease.ticket.text for lease in team.leases(team.lead)] == ["Ticket 3"]


def test_a_ticket_shows_its_silver_label_and_the_source_of_each_frozen_one_once_it_is_settled(team):
    team.import_tickets(1)
    team.settle({1: O}, final="rule")
    team.start_round()
    team.label(team.a, B), team.label(team.b, S)
    assert "Outage" not in words(read(team, team.lead, "ticket", team.ticket(1).pk))

    team.decide(1, B)
    team.freeze(dev_share=0)

    page = words(read(team, team.lead, "ticket", team.ticket(1).pk))
    assert "Imported, made by rules Outage" in page
    assert "Frozen in v1 Billing test · Adjudicated" in page
