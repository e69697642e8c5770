"""Attempts, hindsight, and the other reasons for which meeting every criterion is no PASS."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from labeling.actions.cards import publish_card
from labeling.card import Card
from labeling.queries.gold_versions import relabeled_with_hindsight
from tests.support.erasing import erase
from tests.support.scored import floor, frozen, predicted
from tests.support.team import CARD
from workspace.errors import Invalid

LABELS = ["billing"] * 15 + ["security"] * 5
ROWS = predicted(LABELS, confidence=0.9)
COSTS = {"abstain": 1, "wrong": 10}
ACCURATE, COVERING = {"metric": "accuracy", "at_least": 0.5}, {"metric": "coverage", "at_least": 0.5}


@pytest.fixture
def gold(team):
    return frozen(team, LABELS)


def outcome(run):
    return run.verdict, " ".join(run.scorecard["caveats"])


def test_new_predictions_or_a_new_threshold_use_an_attempt_and_a_repeat_keeps_its_own(team, gold):
    other = predicted(["outage", *LABELS[1:]], confidence=0.9)
    asked = [
        (floor(0.5), ROWS),
        (floor(0.5), other),
        (floor(0.5), [*ROWS, {"id": "elsewhere", "label": "outage", "confidence": 1}]),
        (floor(0.6), ROWS),
        (floor(0.6, threshold=0.4), ROWS),
    ]
    assert [team.evaluate(gold, plan, rows).attempt for plan, rows in asked] == [1, 2, 1, 1, 3]


def test_refused_runs_and_runs_on_dev_use_no_attempt_and_bind_no_plan(team):
    gold = frozen(team, LABELS, dev_share=0.3)
    assert team.evaluate(gold, floor(0.99), predicted(["outage"] * 20), "dev").attempt is None
    with pytest.raises(Invalid):
        team.evaluate(gold, floor(0.99), ROWS[:3])
    run = team.evaluate(gold, floor(0.5), ROWS)
    assert (run.attempt, run.verdict) == (1, "PASS")


def test_attempts_are_counted_across_gold_sets_that_share_test_tickets(team, gold):
    team.evaluate(gold, floor(0.5), ROWS)
    assert team.evaluate(team.freeze("same", dev_share=0), floor(0.5), ROWS).attempt == 1
    larger = frozen(team, ["billing"] * 25, "larger")
    assert team.evaluate(larger, floor(0.5), predicted(["billing"] * 25)).attempt == 2
    assert team.evaluate(gold, floor(0.5), predicted(["outage"] * 20)).attempt == 3


def test_297_of_300_passes_a_floor_of_97_percent_on_the_first_attempt_only(team):
    labels, wrong = LABELS * 15, ["outage"] * 3
    gold, tries = frozen(team, labels), (labels[:-3] + wrong, wrong + labels[3:])
    first, second = (team.evaluate(gold, floor(0.97), predicted(rows)) for rows in tries)
    assert (first.verdict, second.verdict) == ("PASS", "INCONCLUSIVE")
    assert "3.75%" in second.scorecard["risk"]  # 2.5 + 1.25


@pytest.mark.parametrize(
    ("change", "verdict", "caveat"),
    [
        ({"criteria": [ACCURATE | {"at_least": 0.4}, COVERING]}, "INCONCLUSIVE", "weakened from at least 50%"),
        ({"criteria": [ACCURATE]}, "INCONCLUSIVE", "“Coverage” (at least 50%) was dropped"),
        ({"costs": COSTS | {"wrong": 5}}, "INCONCLUSIVE", "The costs were changed"),
        ({"criteria": [ACCURATE | {"at_least": 0.6}, COVERING]}, "PASS", ""),
        ({"criteria": [COVERING, ACCURATE, {"metric": "errors", "at_most": 0}]}, "PASS", ""),
    ],
)
def test_after_a_test_result_a_plan_may_only_get_stricter(team, gold, change, verdict, caveat):
    plan = {"criteria": [ACCURATE, COVERING], "costs": COSTS}
    team.evaluate(gold, plan, ROWS)
    found, caveats = outcome(team.evaluate(gold, plan | change, ROWS))
    assert found == verdict
    assert caveat in caveats


@pytest.mark.parametrize(
    "relabel", [lambda team: team.settle({1: "outage"}), lambda team: team.decide(1, "outage", note="It is down.")]
)
def test_labels_replaced_by_an_import_or_a_decision_after_a_test_result_are_hindsight(team, gold, relabel):
    team.evaluate(gold, floor(0.5), ROWS)
    relabel(team)
    verdict, caveats = outcome(team.evaluate(team.freeze("v2", dev_share=0), floor(0.5), ROWS))
    assert verdict == "INCONCLUSIVE"
    assert "after a test result on “v1”, the labels of 1 test ticket were replaced" in caveats


def test_two_sets_are_compared_again_only_after_an_erasure_or_a_new_card(team, gold):
    later = team.freeze("v2", dev_share=0)

    def reads_the_sets():
        with CaptureQueriesContext(connection) as queries:
            relabeled_with_hindsight(gold, later)
        return any("labeling_goldticket" in query["sql"] for query in queries)

    assert [reads_the_sets(), reads_the_sets()] == [True, False]
    erase(team, 1)
    assert [reads_the_sets(), reads_the_sets()] == [True, False]
    publish_card(team.lead, team.project, Card.from_data(CARD | {"task": "Route them."}))
    assert reads_the_sets()


def test_labels_replaced_before_any_test_result_are_no_hindsight(team, gold):
    team.settle({1: "outage"})
    assert outcome(team.evaluate(team.freeze("v2", dev_share=0), floor(0.5), ROWS)) == ("PASS", "")


def test_labels_replaced_by_a_blind_round_are_no_hindsight_but_going_back_is(team):
    frozen(team, LABELS, "unused")
    team.settle({1: "security"}, final="rule")
    first = team.freeze("v1", dev_share=0)
    team.evaluate(first, floor(0.5), ROWS)
    team.start_round()
    for agent in (team.a, team.b):
        team.label(agent, "outage")
    assert outcome(team.evaluate(team.freeze("v2", dev_share=0), floor(0.5), ROWS)) == ("PASS", "")

    verdict, caveats = outcome(team.evaluate(team.project.gold_sets.get(name="unused"), floor(0.5), ROWS))
    assert verdict == "INCONCLUSIVE"
    assert "after a test result on “v2”, the labels of 1 test ticket" in caveats


@pytest.mark.parametrize(("decided", "verdict"), [("outage", "PASS"), ("billing", "INCONCLUSIVE")])
def test_a_lead_may_choose_among_blind_labels_but_overruling_them_is_hindsight(team, decided, verdict):
    frozen(team, LABELS, "unused")
    team.settle({1: "security"}, final="rule")
    team.evaluate(team.freeze("v1", dev_share=0), floor(0.5), ROWS)
    team.start_round()
    team.label(team.a, "outage")
    team.label(team.b, "security")

    team.decide(1, decided, note="The model has a point.")

    assert team.evaluate(team.freeze("v2", dev_share=0), floor(0.5), ROWS).verdict == verdict


def test_dropping_the_repeats_that_a_candidate_got_wrong_is_hindsight(team):
    team.import_tickets([{"id": n, "text": f"Ticket {min(n, 20)}"} for n in range(1, 41)])
    team.settle(dict.fromkeys(range(1, 41), "billing"))
    rows = predicted(["billing"] * 19 + ["outage"] * 21)
    assert team.evaluate(team.freeze("v1", dev_share=0, keep_duplicates=True), floor(0.7), rows).verdict == "FAIL"

    verdict, caveats = outcome(team.evaluate(team.freeze("v2", dev_share=0), floor(0.7), rows))

    assert verdict == "INCONCLUSIVE"
    assert "after a test result on “v1”, this set left out 20 of its test tickets" in caveats


def test_labeling_a_new_question_only_where_the_candidate_was_right_is_hindsight(team):
    plan = {"criteria": [ACCURATE | {"question": "queue", "at_least": 0.7}]}
    labels = LABELS + ["outage"] * 20
    assert team.evaluate(frozen(team, labels), plan, predicted(LABELS * 2)).verdict == "FAIL"
    urgency = {"key": "urgency", "labels": [{"key": "low"}, {"key": "high"}]}
    publish_card(team.lead, team.project, Card.from_data(CARD | {"questions": [*CARD["questions"], urgency]}))
    rows = [{"id": n, "queue": "billing", "urgency": "low"} for n in range(1, 21)]
    team.import_labels(rows, "human")

    verdict, caveats = outcome(team.evaluate(team.freeze("v2", dev_share=0), plan, rows))

    assert verdict == "INCONCLUSIVE"
    assert "left out 20 of its test tickets" in caveats


def test_dropping_a_criterion_by_taking_its_label_off_the_card_is_hindsight(team):
    labels, plan = ["billing", "outage"] * 20, {"criteria": [{"metric": "recall", "label": "each", "at_least": 0.5}]}
    assert team.evaluate(frozen(team, labels), plan, predicted(labels)).verdict == "INCONCLUSIVE"
    queue = {"key": "queue", "precedence": ["outage", "billing"], "labels": CARD["questions"][0]["labels"][:2]}
    publish_card(team.lead, team.project, Card.from_data(CARD | {"questions": [queue]}))

    verdict, caveats = outcome(team.evaluate(team.freeze("v2", dev_share=0), plan, predicted(labels)))

    assert verdict == "INCONCLUSIVE"
    assert "“Recall of Security” (at least 50%) was dropped" in caveats


def test_fresh_test_tickets_start_clean(team, gold):
    team.evaluate(gold, floor(0.99), ROWS)
    fresh = frozen(team, LABELS * 2, "fresh", fresh_test=True)
    run = team.evaluate(fresh, floor(0.5), predicted(LABELS * 2))
    assert (run.attempt, run.verdict, run.scorecard["ignored"]) == (1, "PASS", 20)


def test_no_candidate_passes_on_a_set_that_left_a_dispute_out(team, gold):
    team.import_tickets(21)
    team.start_round()
    team.label(team.a, "billing")
    team.label(team.b, "outage")
    verdict, caveats = outcome(team.evaluate(team.freeze("v2", dev_share=0, agreed_only=True), floor(0.5), ROWS))
    assert verdict == "INCONCLUSIVE"
    assert "left out 1 disputed ticket" in caveats


@pytest.mark.parametrize("source", ["rule", "model"])
def test_no_candidate_passes_on_labels_from_rules_or_a_model_but_one_can_fail(team, gold, source):
    team.settle({1: "billing", 2: "billing"}, final=source)
    gold = team.freeze("v2", dev_share=0)
    run = team.evaluate(gold, floor(0.5), ROWS)
    assert run.verdict == "INCONCLUSIVE"
    assert "the labels of 2 tickets came from rules or a model" in run.scorecard["reason"]
    assert team.evaluate(gold, floor(0.5), predicted(["outage"] * 20)).verdict == "FAIL"
