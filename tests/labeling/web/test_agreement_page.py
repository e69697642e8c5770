import csv
import html
import re

import pytest

from labeling.actions.adjudication import Selection, open_docket
from labeling.actions.cards import publish_card
from labeling.actions.judgments import skip_assignment
from labeling.actions.leases import acknowledge_card
from labeling.card import Card
from labeling.queries.agreement import IssueAgreement, agreement_report
from labeling.queries.scope import POOLED, Pair, Scope
from tests.support.team import CARD, Team


def queue(team, **scope):
    return agreement_report(team.project, Scope(**scope))["questions"]["queue"]


def label_by_number(team, first, second):
    for agent, marks in ((team.a, first), (team.b, second)):
        team.label(agent, lambda text, marks=marks: marks[int(text.split()[1]) - 1])


def page(team, **query):
    return team.client(team.lead).get(team.url("agreement"), query)


def test_a_skip_is_not_a_label(team):
    team.import_tickets(3)
    team.start_round()
    skip_assignment(team.a, next(lease.id for lease in team.leases(team.a) if lease.ticket.text == "Ticket 3"))

    label_by_number(team, ["billing", "outage"], ["billing", "outage", "billing"])

    assert (queue(team)["alpha"]["value"], queue(team)["tickets"]) == (1, 2)


def test_two_agents_who_swap_two_labels_are_named_with_a_link_to_the_tickets(team):
    team.import_tickets(3)
    team.start_round()
    label_by_number(team, ["billing", "billing", "security"], ["outage", "outage", "security"])

    text = page(team).text

    assert "agent-a said Billing where agent-b said Outage (2)" in text
    link = html.unescape(re.search(r'href="([^"]+)">Billing and Outage', text)[1])
    assert [row.key for row in team.client(team.lead).get(link).context["rows"]] == ["1", "2"]


def test_a_count_opens_its_own_tickets_in_one_round_and_after_a_merge(team):
    team.import_tickets(5)
    for size in (2, 3):
        team.start_round(size=size)
        label_by_number(team, ["billing"] * 5, ["outage"] * 5)
    card = CARD | {"questions": [{"key": "queue", "labels": ["billing", "security"]}]}
    publish_card(team.lead, team.project, Card.from_data(card), {"queue": {"outage": "security"}})

    for query, titles, tickets in (
        ({"round": 2}, "Billing and Outage", 3),
        ({"version": POOLED}, "billing and security", 5),
    ):
        link = html.unescape(re.search(f'href="([^"]+)">{titles}', page(team, **query).text)[1])
        assert len(team.client(team.lead).get(link).context["rows"]) == tickets
    assert open_docket(team.lead, team.project, Selection(pair=Pair("queue", "billing", "security"))).waiting == 5


def test_alpha_is_not_clamped(team):
    team.import_tickets(2)
    team.start_round()
    label_by_number(team, ["billing", "outage"], ["outage", "billing"])

    assert queue(team)["alpha"]["value"] == pytest.approx(-0.5)
    assert "−0.500" in page(team).text


def test_an_undefined_alpha_comes_with_its_reason(team):
    assert "No ticket has two judgments yet" in page(team).text
    team.import_tickets(2)
    team.start_round()
    label_by_number(team, ["billing"] * 2, ["billing"] * 2)

    assert queue(team)["alpha"]["value"] is None
    assert "Only one label was used" in page(team).text


def test_judgments_on_tickets_that_are_still_open_are_not_counted(team):
    team.import_tickets(2)
    team.start_round(overlap=3)

    label_by_number(team, ["billing", "outage"], ["outage", "outage"])

    assert queue(team)["tickets"] == 0


def test_card_versions_are_pooled_only_on_request(team):
    team.import_tickets(5)
    team.start_round(size=2)
    label_by_number(team, ["billing"] * 5, ["outage"] * 5)
    publish_card(team.lead, team.project, Card.from_data(CARD | {"task": "Route it well."}))
    assert queue(team)["tickets"] == 2
    team.start_round()
    for agent in (team.a, team.b):
        acknowledge_card(agent, team.project, 2)
        team.label(agent, "billing")

    disputed = {
        version: (queue(team, version=version)["tickets"], queue(team, version=version)["disputed"])
        for version in (None, 1, POOLED)
    }

    assert disputed == {None: (3, 0), 1: (2, 2), POOLED: (5, 2)}
    assert "also judgments under version 1" in page(team).text
    assert "These figures pool" in page(team, version=POOLED).text


def test_a_missed_issue_is_told_apart_from_another_reading(team):
    team.import_tickets(4)
    team.start_round()
    both = ["billing", "outage"]

    label_by_number(team, [both, both, both, "billing"], [both, "outage", "billing", "security"])

    assert page(team).context["issues"] == IssueAgreement(same_issues=1, same_label=1, missed=1, read_differently=1)


def test_agreement_is_broken_down_by_slice_and_day(team):
    rows = [{"id": n, "text": f"Ticket {n}", "channel": "chat" if n < 3 else "mail"} for n in range(1, 5)]
    team.import_tickets(rows, slices=("channel",))
    team.start_round()
    label_by_number(team, ["billing", "outage", "billing", "outage"], ["billing", "outage", "outage", "billing"])
    team.ticket(4).items.update(closed_at="2026-01-05T23:30:00Z")

    by_slice, by_day = (page(team, tab=tab).context["groups"] for tab in ("slices", "time"))

    assert [(g.name, g.raw.value, g.alpha.value) for g in by_slice] == [
        ("channel=chat", 1, 1),
        ("channel=mail", 0, -0.5),
    ]
    assert [g.tickets for g in by_day] == [1, 3]
    assert by_day[0].name == "2026-01-05"


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("name", "scale", "tab", "figures"),
    [
        ("krippendorff-2011", "nominal", "labels", ["0.743", "0.775"]),
        ("krippendorff-2011", "ordinal", "confusion", ["0.815"]),
        ("fleiss-1971", "nominal", "time", ["0.430"]),
        ("gwet-abstractors", "nominal", "people", ["0.796", "0.849", "0.797"]),
    ],
)
def test_the_page_shows_the_textbook_figures(public_data, name, scale, tab, figures):
    with (public_data / "textbook" / f"{name}.csv").open() as file:
        rows = list(csv.DictReader(file))
    labels = sorted({row["label"] for row in rows})
    team = Team({"task": "Rate.", "questions": [{"key": "rating", "scale": scale, "labels": labels}]})
    team.import_tickets([{"id": key, "text": key} for key in {row["id"] for row in rows}])
    team.import_labels(rows)

    text = page(team, tab=tab).text

    assert [figure for figure in figures if f">{figure}<" in text] == figures
