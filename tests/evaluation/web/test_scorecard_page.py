"""What a lead reads on a scorecard."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.scored import floor, frozen, predicted, read, table_rows, words
from tests.support.team import CARD, Team

# Billing: 36 correct, 2 wrong, 2 abstained. Security: 15 correct, 5 wrong.
LABELS = ["billing"] * 40 + ["security"] * 20
ANSWERS = ["billing"] * 36 + ["outage"] * 2 + [""] * 2 + ["security"] * 15 + ["billing"] * 5
PLAN = {
    "costs": {"unit": "minutes", "abstain": 1, "wrong": 4, "rules": [{"truth": "security", "cost": 22}]},
    "criteria": [
        {"metric": "answered_accuracy", "at_least": 0.99},
        {"metric": "errors", "truth": "security", "answer": "billing", "at_most": 0},
        {"metric": "coverage", "at_least": 0.5},
    ],
    "on_fail": "Send it <back>.",
}


@pytest.fixture
def page(team):
    team.evaluate(frozen(team, LABELS), PLAN, predicted(ANSWERS))
    return read(team, team.lead, "scorecard", 1)


def test_it_opens_with_the_verdict_the_blocker_that_failed_and_the_action(page):
    assert (
        "FAIL The candidate fails 2 of the 3 criteria on 60 test tickets: for example, number of Security tickets "
        "answered as Billing is 5, and the plan requires at most 0. The plan says: Send it <back>."
    ) in words(page)


def test_a_criterion_has_its_counts_and_an_error_rate_its_coverage(page):
    assert "87.9% 51 of 58 at 96.7% coverage at least 99%" in table_rows(page, "data-metric")["answered_accuracy"]


def test_an_interval_is_drawn_on_the_side_of_the_target_that_its_verdict_says(page):
    drawn = re.findall(r'class="target" x1="([\d.]+)%.*?class="span" x1="([\d.]+)%" x2="([\d.]+)%', page, re.DOTALL)
    missed, met = ([float(x) for x in each] for each in drawn)
    assert missed[1] < missed[2] < missed[0]
    assert met[0] < met[1] < met[2]


def test_costs_are_traced_to_labels_and_cells_and_critical_errors_are_called_out(page):
    text = words(page.replace("><", "> <"))
    assert "Cost: 2.00 minutes per ticket" in text  # (5 x 22 + 2 x 4 + 2 x 1) / 60
    assert "5 critical errors" in text
    assert "Billing 40 0.167 8.3%" in text
    assert "Security as Billing 5 × 22 1.833 91.7%" in text


def test_the_confusion_matrix_has_a_column_for_abstaining(page):
    assert "Security Abstained Billing 36 2 0 2 Security 5 0 15 0" in words(page.replace("><", "> <"))


def test_slices_come_worst_first_until_another_order_is_chosen(team, page):
    rows = table_rows(page, "data-slice")
    assert list(rows)[:2] == ["all", "gold.label=security"]
    assert rows["gold.label=billing"] == "Gold label: Billing 36 90.0% 2 5.0% 2 5.0% 40"
    by_abstained = table_rows(read(team, team.lead, "scorecard", 1, sort="abstained"), "data-slice")
    assert list(by_abstained)[:2] == ["all", "gold.label=billing"]


def test_many_slices_are_paged_and_cost_no_more_queries(team, page):
    large = Team(name="large")
    gold = frozen(large, LABELS * 2, channels=[f"c{n % 70}" for n in range(120)])
    large.evaluate(gold, PLAN, predicted(ANSWERS * 2))
    assert "Show all 73 slices" in read(large, large.lead, "scorecard", 1)
    assert len(table_rows(read(large, large.lead, "scorecard_slices", 1, page=2), "data-slice")) == 1 + 23

    def queries(of, *page):
        client = of.client(of.lead)
        with CaptureQueriesContext(connection) as made:
            client.get(of.url(*page))
        return len(made)

    for each in [("runs",), ("new_run",), ("scorecard", 1), ("scorecard_slices", 1), ("scorecard_tickets", 1)]:
        assert queries(large, *each) == queries(team, *each)


def test_with_many_labels_the_matrix_lists_the_cells_that_hold_tickets(db):
    keys = [f"l{n}" for n in range(20)]
    team = Team({"task": "Sort.", "questions": [{"key": "queue", "labels": keys}]})
    team.evaluate(frozen(team, [*keys, "l7", "l7"]), floor(0.5), predicted([*keys, "l3", ""]))
    assert "Wrong answers l7 1 1 1 l3 l0 1 0" in words(read(team, team.lead, "scorecard", 1).replace("><", "> <"))


def test_each_of_several_questions_has_its_section_under_a_summary(db):
    team = Team(CARD | {"questions": [*CARD["questions"], {"key": "urgency", "labels": ["low", "high"]}]})
    team.import_tickets(4)
    team.import_labels([{"id": n, "queue": "billing", "urgency": "low"} for n in range(1, 5)], "human")
    rows = [{"id": n, "queue": "billing", "urgency": "high" if n == 1 else "low"} for n in range(1, 5)]
    plan = {"criteria": [{"metric": "accuracy", "question": "urgency", "at_least": 0.5}]}
    team.evaluate(team.freeze(dev_share=0), plan, rows)
    summary, queue, urgency = read(team, team.lead, "scorecard", 1).split('<div class="question"')
    assert "queue 4 100.0% 0 0.0% 0 0.0% 4 urgency 3 75.0% 1 25.0%" in words(summary)
    assert table_rows(queue, "data-slice")["all"].startswith("All tickets 4 ")
    assert table_rows(urgency, "data-slice")["all"].startswith("All tickets 3 ")


def test_human_agreement_stands_beside_the_accuracy(team):
    team.import_tickets(4)
    team.start_round()
    for agent in (team.a, team.b):
        team.label(agent, lambda text: "billing" if text < "Ticket 3" else "outage")
    team.evaluate(team.freeze(dev_share=0), floor(0.5), predicted(["billing"] * 4))
    assert re.search(r"Accuracy 50\.0% .* Human agreement 1\.00", words(read(team, team.lead, "scorecard", 1)))


def test_the_page_and_the_record_state_the_same_level_threshold_and_figures(team):
    plan, labels = floor(0.5, attempts=100, threshold=0.99995), ["billing", "security"] * 15
    run = team.evaluate(frozen(team, labels), plan, predicted([*labels[:-1], "outage"], confidence=1))
    team.sign(run)
    for page in ("scorecard", "record"):
        shown = words(read(team, team.lead, page, 1))
        assert [each for each in ("99.95%", "below 0.99995", "96.7%") if each not in shown] == []
        assert "96.67" not in shown
