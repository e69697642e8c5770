import subprocess
import sys
from pathlib import Path

import pytest

from evaluation.plan import Plan
from tests.evaluation.scoring.samples import CARD, COSTS, TWO_QUESTIONS, plan_of
from workspace.errors import Invalid

ROOT = Path(__file__).parents[2]


def problems(action):
    with pytest.raises(Invalid) as refusal:
        action()
    return "\n".join(map(str, refusal.value.problems))


def test_the_documented_plan_fits_its_card_and_survives_being_stored():
    written = (ROOT / "docs/plan.md").read_text().split("```yaml\n")[1].split("```")[0]
    plan = Plan.read(written.encode(), "plan.yaml")
    plan.check(CARD)
    assert plan.tunes
    assert Plan.from_data(plan.as_data()) == plan
    assert Plan.read(plan.as_yaml().encode(), "plan.yaml").digest() == plan.digest()


def test_a_form_with_blank_fields_gives_the_same_plan_as_leaving_them_out():
    criterion = {"metric": "Coverage", "label": "", "slice": " ", "exclude": [""], "at_most": " "}
    costs = {"unit": "", "call": "", "abstain": "", "wrong": "", "rules": []}
    posted = plan_of(criterion | {"at_least": "57 %"}, name="", attempts="", threshold="", costs=costs)
    assert posted.as_data() == {"criteria": [{"metric": "coverage", "at_least": 0.57}]}


@pytest.mark.parametrize(
    ("criterion", "message"),
    [
        ({"metric": "accuracy", "at_least": "97"}, "Write 0.97 or 97%"),
        ({"metric": "accuracy", "at_least": "120%"}, "between 0% and 100%"),
        ({"metric": "accuracy", "at_least": "0,97"}, "“0,97” is not a number"),
        ({"metric": "accuracy", "at_least": "nan"}, "is not a number"),
        ({"metric": "accuracy", "at_least": True}, "is not a number"),
        ({"metric": "accuracy", "at_least": 0.9, "at_most": 0.8}, "Nothing is at least 90% and at most 80%"),
        ({"metric": "accuracy"}, "needs a target"),
        ({"metric": "accuracy", "label": "billing", "at_least": 0.9}, "accuracy takes no “label”"),
        ({"metric": "recall", "at_least": 0.9}, "recall needs a “label”"),
        ({"metric": "acuracy", "at_least": 0.9}, "Did you mean “accuracy”?"),
        ({"metric": "zzz", "at_least": 0.9}, "Choose from: coverage"),
        ({"metric": "cost", "at_most": "5%"}, "takes no percentage"),
        ({"metric": "cost", "at_most": "-1"}, "cannot be negative"),
        ({"metric": "cost", "at_most": "1e999"}, "too large"),
        ({"metric": "errors", "at_most": "0.5"}, "whole number"),
        ({"metric": "errors", "at_most": 0, "slice": "chat"}, "column=value"),
        ({"metric": "errors", "at_most": 0, "slice": "gold.source=agred"}, "agreed, adjudicated"),
    ],
)
def test_a_senseless_criterion_is_refused_in_plain_words(criterion, message):
    assert message in problems(lambda: plan_of(criterion))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"criteria": []}, "at least one criterion"),
        ({"attempts": "0"}, "attempts"),
        ({"threshold": "80"}, "between 0 and 1, “tune”"),
        ({"costs": {"wrong": 6}}, "costs › abstain: This is required"),
        ({"costs": COSTS | {"rules": [{"cost": 1}]}}, "needs a truth, an answer or both"),
        ({"questions": {"queue": {}, "Queue": {}}}, "listed twice"),
    ],
)
def test_senseless_settings_are_refused(fields, message):
    assert message in problems(lambda: plan_of(**fields))


@pytest.mark.parametrize(
    ("criterion", "message"),
    [
        ({"metric": "recall", "label": "secruity"}, "Did you mean “security”?"),
        ({"metric": "coverage", "question": "tone"}, "no question “tone”"),
        ({"metric": "coverage", "slice": "gold.label=spam"}, "“spam” is not a label"),
        ({"metric": "errors", "answer": "abstain"}, "is abstaining"),
        ({"metric": "errors", "truth": "howto", "answer": "How To"}, "the same label"),
        ({"metric": "macro_f1", "exclude": list(CARD.questions[0].label_keys)}, "excludes every label"),
        ({"metric": "cost"}, "no costs for “queue”"),
    ],
)
def test_a_criterion_must_fit_the_card(criterion, message):
    assert message in problems(lambda: plan_of(criterion | {"at_most": 1}).check(CARD))


def test_every_problem_with_the_card_is_listed_at_once():
    costs = COSTS | {"rules": [{"truth": "fraud", "cost": 9}]}
    plan = plan_of({"metric": "f1", "label": "spam", "at_least": 0.5}, costs=costs, questions={"tone": {}})
    assert problems(lambda: plan.check(CARD)).splitlines() == [
        "The card has no question “tone”. It has: queue.",
        "Cost rule 1: “fraud” is not a label of “queue”.",
        "Criterion 1: “spam” is not a label of “queue”.",
    ]


def test_with_several_questions_only_latency_may_leave_its_question_out():
    latency = {"metric": "latency_p95", "at_most": 900}
    plan_of(latency).check(TWO_QUESTIONS)
    for criterion in ({"metric": "coverage", "at_least": 0.5}, latency | {"slice": "gold.label=low"}):
        assert "say which one" in problems(lambda c=criterion: plan_of(c).check(TWO_QUESTIONS))


def test_a_question_overrides_the_threshold_and_costs_of_the_plan():
    plan = plan_of(threshold="0.5", questions={"Queue": {"threshold": "Tune", "costs": COSTS}})
    queue, urgency = map(plan.for_question, TWO_QUESTIONS.questions)
    assert (queue.threshold, queue.costs.wrong, urgency.threshold, urgency.costs) == ("tune", 6, 0.5, None)
    assert plan.tunes
    assert not plan_of(threshold="0.5").tunes


def test_the_first_matching_rule_prices_a_wrong_answer_and_the_call_is_always_paid():
    prices = plan_of(costs=COSTS).costs.prices(CARD, CARD.questions[0])
    assert (prices - 0.1).round(9).tolist() == [
        [0, 6, 10, 6, 10, 3],
        [6, 0, 10, 6, 10, 3],
        [60, 60, 0, 60, 60, 3],
        [6, 6, 10, 0, 10, 3],
        [120, 120, 120, 120, 0, 3],
        [6, 6, 10, 6, 10, 3],
    ]


def test_reading_plans_loads_neither_scipy_nor_django():
    code = "import sys, evaluation.hindsight; print(sorted({'scipy', 'django'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "[]"
