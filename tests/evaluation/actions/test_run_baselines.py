"""Baselines and the fallback through the run job: what they read, and the attempts that they use."""

import pytest

from tests.support.scored import floor, frozen, predicted
from workspace.errors import Invalid

LABELS = ["billing"] * 20
MIXED = [*LABELS[1:], "security"]
ROWS = predicted(LABELS, latency_ms=10)
COLUMN = {"kind": "column", "column": "today"}


def rules(keyword, **rest):
    return {"kind": "rules", "rules": [{"label": "billing", "keywords": keyword}], **rest}


def by_name(run, field):
    return {row["name"]: row[field] for row in run.scorecard["baselines"]}


def with_column(team, values):
    team.import_tickets([{"id": n, "text": f"Ticket {n}", "today": value} for n, value in enumerate(values, 1)])


def test_two_baselines_always_stand_there_and_those_that_need_dev_say_so(team):
    run = team.evaluate(frozen(team, LABELS), floor(0.5, baselines=[{"kind": "trained"}]), ROWS)
    assert by_name(run, "verdict") == {"Manual triage": "FAIL", "Most common label": None, "Trained model": None}
    assert "this gold set has none" in by_name(run, "reason")["Trained model"]


def test_a_column_is_read_from_the_ticket_and_a_later_import_cannot_change_it(team):
    gold = frozen(team, MIXED)
    with_column(team, ["Outage", *map(str.title, MIXED[1:])])
    first = team.evaluate(gold, floor(0.5, baselines=[COLUMN]), ROWS)
    assert first.scorecard["enough"] == "A baseline is enough: “Ticket column” meets the criteria."
    assert by_name(first, "criteria")["Ticket column"][0]["numerator"] == 19
    with_column(team, ["Outage"] * 20)
    assert team.evaluate(gold, floor(0.5, baselines=[COLUMN]), ROWS) == first


def test_a_column_that_is_filled_after_a_test_result_uses_an_attempt(team):
    gold, plan = frozen(team, LABELS), floor(0.5, baselines=[COLUMN])
    assert "has a value in the column “today”" in by_name(team.evaluate(gold, plan, ROWS), "reason")["Ticket column"]
    with_column(team, LABELS)
    assert by_name(team.evaluate(gold, plan, ROWS), "attempt")["Ticket column"] == 2


def test_each_baseline_that_is_new_after_a_test_result_uses_an_attempt_once(team):
    gold = frozen(team, LABELS)

    def attempts(rows, *baselines):
        run = team.evaluate(gold, floor(0.5, baselines=list(baselines)), rows)
        return run.attempt, *list(by_name(run, "attempt").values())[2:]

    assert attempts(ROWS, rules("a")) == (1, None)
    assert attempts(ROWS, rules("a", name="Renamed"), rules("b"), rules("c", name="C")) == (1, None, 2, 3)
    assert attempts(ROWS, rules("b")) == (1, 2)
    assert attempts(ROWS, {"kind": "trained"}) == (1, None)  # without dev it is not scored
    assert attempts(predicted(["outage"] * 20), rules("d")) == (4, 5)


def test_a_late_baseline_is_judged_with_the_wider_interval_of_its_attempt(team):
    # 20 of 20 has the lower bound 0.025^(1/20) = 0.832 at the first attempt, and 0.803 at the second.
    gold, flawless = frozen(team, MIXED), rules("ticket")
    flawless["rules"].insert(0, {"label": "security", "keywords": "20"})
    team.evaluate(gold, floor(0.82), predicted(MIXED))
    run = team.evaluate(gold, floor(0.82, baselines=[flawless]), predicted(MIXED))
    assert (run.verdict, by_name(run, "verdict")["Keyword rules"]) == ("PASS", "INCONCLUSIVE")
    assert "3.75%" in run.scorecard["risk"]


def test_another_fallback_or_answering_by_cost_uses_an_attempt(team):
    gold, costs = frozen(team, LABELS), {"abstain": 1, "wrong": 5}
    rows = [row | {"p_billing": 1, "p_outage": 0, "p_security": 0, "latency_ms": row["id"]} for row in ROWS]
    changes = [{}, {"deadline_ms": 99}, {"threshold": "least_cost"}, {"deadline_ms": 15}]
    changes.append({"deadline_ms": 15, "fallback": "Keyword rules"})
    plans = [floor(0.5, costs=costs, baselines=[rules("ticket")], **change) for change in changes]
    assert [team.evaluate(gold, plan, rows).attempt for plan in plans] == [1, 1, 2, 3, 4]


@pytest.mark.parametrize(("fallback", "message"), [("Most common label", "has no dev"), ("Ticket column", "no column")])
def test_a_fallback_that_cannot_answer_refuses_the_run(team, fallback, message):
    with pytest.raises(Invalid, match=message):
        team.evaluate(frozen(team, LABELS), floor(0.5, baselines=[COLUMN], fallback=fallback), ROWS)


def test_a_test_run_has_the_curve_of_dev_only_if_the_candidate_answered_dev(team):
    gold = frozen(team, LABELS, dev_share=0.3)
    tested = set(gold.tickets.filter(split="test").values_list("key", flat=True))
    rows = predicted(LABELS, confidence=0.9)
    runs = [team.evaluate(gold, floor(0.5), each) for each in (rows, [row for row in rows if str(row["id"]) in tested])]
    with_dev, without = (run.scorecard["questions"][0]["curve"] for run in runs)
    assert (with_dev["tickets"], without) == (6, None)
