"""Engineers and viewers cannot read test labels off a scorecard."""

import re

import pytest

from tests.support.endpoints import ask_for_run, register
from tests.support.scored import floor, frozen, predicted, read, table_rows, words
from tests.support.team import Team
from workspace.jobs.runner import wait_for

CHANNELS = ["fax"] * 2 + ["chat"] * 18 + ["mail"] * 40
BILLING = ["billing"] * 60
HALVES = ["billing"] * 20 + ["outage"] * 20


def slices_of(team, user, column, page="scorecard"):
    rows = table_rows(read(team, user, page, 1), "data-slice")
    return {name.removeprefix(f"{column}=") for name in rows if name.startswith(column)}


@pytest.mark.parametrize("page", ["scorecard", "scorecard_slices"])
@pytest.mark.parametrize("role", ["engineer", "viewer"])
def test_a_small_slice_is_withheld_with_the_one_that_would_reveal_it_by_subtraction(team, role, page):
    team.evaluate(frozen(team, BILLING, channels=CHANNELS), floor(0.5), predicted(BILLING))
    assert slices_of(team, team.add("somebody", role), "channel", page) == {"mail"}
    assert slices_of(team, team.lead, "channel", page) == {"fax", "chat", "mail"}


def test_small_slices_that_are_ten_tickets_together_take_no_other_with_them(team):
    channels = ["fax"] * 5 + ["form"] * 5 + ["chat"] * 10 + ["mail"] * 40
    team.evaluate(frozen(team, BILLING, channels=channels), floor(0.5), predicted(BILLING))
    assert slices_of(team, team.add("viewer", "viewer"), "channel") == {"chat", "mail"}


def test_a_large_slice_with_few_answers_is_withheld(team):
    channels = ["fax"] * 20 + ["chat"] * 15 + ["mail"] * 25
    team.evaluate(frozen(team, BILLING, channels=channels), floor(0.5), predicted([""] * 19 + BILLING[19:]))
    assert slices_of(team, team.add("viewer", "viewer"), "channel") == {"mail"}


def test_nothing_is_withheld_on_dev(team):
    gold = frozen(team, BILLING[:8], dev_share=0.5)
    team.evaluate(gold, floor(0.5), predicted(BILLING), "dev")
    assert slices_of(team, team.add("viewer", "viewer"), "channel") == {"mail"}


@pytest.mark.django_db
@pytest.mark.parametrize("size", [6, 60])
def test_the_page_is_the_same_whichever_small_slice_holds_the_mistake(size):
    """The engineer knows every answer. Ticket 1 came by fax and ticket 3 by chat, and one of them is wrong."""
    plan = {"criteria": [{"metric": "accuracy", "slice": "channel=fax", "at_least": 0.5}]}
    pages = {}
    for mistake in (0, 2):
        team = Team(name=f"world{mistake}")
        labels = ["outage" if n == mistake else "billing" for n in range(size)]
        team.evaluate(frozen(team, labels, channels=CHANNELS[:size]), plan, predicted(BILLING[:size]))
        for user in (team.lead, team.add("engineer", "engineer")):
            page = read(team, user, "scorecard", 1)
            pages[user.username, mistake] = re.search(r'id="verdict".*id="record"', page, re.DOTALL)[0]
    assert pages["engineer", 0].replace("world0", "world2") == pages["engineer", 2]
    assert words(pages["lead", 0]) != words(pages["lead", 2])


def test_a_label_that_was_rarely_answered_leaves_the_matrix_and_the_costs(team):
    labels = ["billing"] * 30 + ["outage"] * 15 + ["security"] * 15
    answers = ["billing"] * 30 + ["outage"] * 15 + ["security"] + [""] * 14
    team.evaluate(frozen(team, labels), floor(0.5, costs={"abstain": 1, "wrong": 5}), predicted(answers))
    page = read(team, team.add("engineer", "engineer"), "scorecard", 1)
    assert [title in page for title in ("Billing", "Outage", "Security")] == [True, False, False]
    assert "Withheld: 2 slices" in words(page)


@pytest.mark.parametrize("role", ["engineer", "viewer"])
def test_no_count_by_label_tells_the_label_of_the_only_ticket_that_was_abstained_on(team, role):
    plan = {
        "costs": {"abstain": 1, "wrong": 5},
        "criteria": [{"metric": "routed_recall", "label": "outage", "at_least": 0.5}],
    }
    team.evaluate(frozen(team, HALVES), plan, predicted(["", *HALVES[1:]]))
    page = read(team, team.add("somebody", role), "scorecard", 1)
    assert "Billing abstained" in words(read(team, team.lead, "scorecard", 1))
    assert "Billing" not in page
    assert "20 of 20" in table_rows(page, "data-metric")["routed_recall"]


def test_no_count_by_label_tells_the_label_of_the_only_violation(team, serve):
    server = serve(lambda request: {"label": "spam" if request.text == "Ticket 1" else "outage"})
    labels = ["billing"] * 30 + ["security"] * 15 + ["outage"] * 25
    wait_for(ask_for_run(team, frozen(team, labels), register(team, server)))
    assert "Billing" in read(team, team.lead, "scorecard", 1)
    assert "Billing" not in read(team, team.add("engineer", "engineer"), "scorecard", 1)


def test_one_late_ticket_among_many_abstentions_hides_the_slices_by_label_and_not_the_matrix(team):
    rows = predicted(HALVES[:15] + [""] * 10 + HALVES[25:], latency_ms=5)
    rows[0]["latency_ms"] = 900
    team.evaluate(frozen(team, HALVES), floor(0.5, deadline_ms=100), rows)
    engineer = team.add("engineer", "engineer")
    assert slices_of(team, team.lead, "gold.label") == {"billing", "outage"}
    assert slices_of(team, engineer, "gold.label") == set()
    assert "Billing" in read(team, engineer, "scorecard", 1).partition("Confusion matrix")[2]
