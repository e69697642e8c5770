"""What a run refuses, what it stores, and who may ask for one."""

import pytest

from evaluation.actions.runs import request_run
from evaluation.models import Run
from tests.support.scored import floor, frozen, predicted
from tests.support.team import Team, table
from workspace.errors import Conflict, Forbidden, Invalid
from workspace.jobs.runner import wait_for

LABELS = ["billing", "outage"] * 10
COSTS = {"abstain": 1, "wrong": 10}


@pytest.fixture
def gold(team):
    return frozen(team, LABELS)


def stored(team):
    return team.project.runs.count(), team.project.candidates.count()


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        (predicted(LABELS[:-1]), "missing for ticket “20”"),
        ([*predicted(LABELS), {"id": 7, "label": "billing"}], "“7” is repeated"),
        (predicted(["refund", *LABELS[1:]]), "“refund”"),
    ],
)
def test_a_missing_repeated_or_unknown_prediction_is_listed_and_nothing_is_stored(team, gold, rows, named):
    with pytest.raises(Invalid) as refused:
        team.evaluate(gold, floor(0.5), rows)
    assert [named in problem.message for problem in refused.value.problems] == [True]
    gold.refresh_from_db()
    assert (stored(team), gold.used_at) == ((0, 0), None)


@pytest.mark.parametrize(
    ("plan", "lacking"),
    [
        (floor(0.5, threshold=0.5), "confidence"),
        ({"criteria": [{"metric": "latency_p50", "at_most": 100}]}, "latency_ms"),
        (floor(0.5, threshold="tune", costs=COSTS), "needs dev tickets"),
    ],
)
def test_a_run_is_refused_when_the_plan_needs_what_the_inputs_lack(team, gold, plan, lacking):
    with pytest.raises(Invalid) as refused:
        team.evaluate(gold, plan, predicted(LABELS))
    assert lacking in str(refused.value.as_json())
    assert stored(team) == (0, 0)


def test_rows_for_other_tickets_are_ignored_and_counted_whatever_they_hold(team, gold):
    run = team.evaluate(gold, floor(0.5), predicted([*LABELS, "billing", "refund", ""]))
    assert (run.scorecard["ignored"], run.scorecard["criteria"][0]["denominator"]) == (3, 20)


def test_the_same_predictions_in_another_order_add_nothing(team, gold):
    first = team.evaluate(gold, floor(0.5), predicted(LABELS))
    assert team.evaluate(gold, floor(0.5), predicted(LABELS)[::-1]) == first
    assert stored(team) == (1, 1)


def test_a_gold_set_that_was_tampered_with_refuses_the_run(team, gold):
    gold.tickets.filter(key="1").update(labels={"queue": "outage"})
    with pytest.raises(Conflict, match="no longer matches its digest"):
        team.evaluate(gold, floor(0.5), predicted(LABELS))
    assert stored(team) == (0, 0)


def test_the_threshold_is_tuned_on_dev_predictions_alone(team):
    gold = frozen(team, ["billing"] * 20, dev_share=0.5)
    dev, test = (list(gold.tickets.filter(split=split).values_list("key", flat=True)) for split in ("dev", "test"))
    plan = floor(0.5, threshold="tune", costs=COSTS)
    on_test = [{"id": key, "label": "billing", "confidence": 0.3} for key in test]
    with pytest.raises(Invalid, match="needs dev predictions too"):
        team.evaluate(gold, plan, on_test)

    on_dev = [{"id": key, "label": "billing", "confidence": 0.8} for key in dev[1:]]
    run = team.evaluate(gold, plan, [*on_test, *on_dev, {"id": dev[0], "label": "outage", "confidence": 0.2}])
    assert run.scorecard["questions"][0]["threshold"] == 0.5
    assert (run.scorecard["slices"][0]["abstained"], run.scorecard["ignored"]) == (10, 0)


def test_the_same_inputs_give_the_same_numbers_in_another_project(team, gold):
    plan = {"costs": COSTS, "criteria": [{"metric": "cost", "at_most": 9}, {"metric": "macro_f1", "at_least": 0.1}]}
    rows, other = predicted(["outage", "", *LABELS[2:]]), Team(name="other")
    run = team.evaluate(gold, plan, rows)
    assert other.evaluate(frozen(other, LABELS), plan, rows).scorecard == run.scorecard
    digests = {"gold_set": gold.digest, "plan": run.plan.digest, "predictions": run.candidate.digest}
    assert run.scorecard["digests"] == digests


def test_a_run_on_dev_names_no_action(team):
    gold, plan = frozen(team, LABELS, dev_share=0.5), floor(0.5, on_pass="Ship it.")
    runs = [team.evaluate(gold, plan, predicted(LABELS), split) for split in ("dev", "test")]
    assert [(run.verdict, run.scorecard["action"]) for run in runs] == [("PASS", ""), ("PASS", "Ship it.")]


def test_engineers_and_leads_submit_candidates_and_nobody_else_does(team, gold):
    plan = team.evaluate(gold, floor(0.5), predicted(LABELS)).plan
    rows = predicted(["billing"] * 20)
    for user in (team.a, team.add("viewer", "viewer")):
        with pytest.raises(Forbidden):
            request_run(user, gold, plan, "test", table(rows))
    engineer = team.add("engineer", "engineer")
    wait_for(request_run(engineer, gold, plan, "test", table(rows), "Second"))
    assert Run.objects.get(number=2, user=engineer).candidate.name == "Second"
