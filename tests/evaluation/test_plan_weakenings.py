import pytest

from evaluation.hindsight import weakenings
from tests.evaluation.scoring.samples import CARD, COSTS, TWO_QUESTIONS, plan_of

RECALL = {"metric": "recall", "label": "access", "at_least": 0.9}
BAND = {"metric": "abstention_rate", "at_least": 0.05, "at_most": 0.3}
MACRO = {"metric": "macro_f1", "exclude": ["outage", "howto"], "at_least": 0.6}


def plan(*criteria, **fields):
    return plan_of(*(criteria or (RECALL, BAND, MACRO)), **({"attempts": 2, "costs": COSTS} | fields))


@pytest.mark.parametrize(
    "later",
    [
        plan(MACRO, BAND, RECALL),
        plan(RECALL, BAND, MACRO, {"metric": "errors", "at_most": 0}),
        plan(RECALL | {"at_least": 0.95, "at_most": 1}, BAND | {"at_most": 0.2}, MACRO),
        plan(RECALL, RECALL | {"at_least": 0.5}, BAND, MACRO),
        plan(RECALL, BAND | {"at_least": ""}, BAND | {"at_most": ""}, MACRO),
        plan(RECALL | {"label": "ACCOUNT ACCESS", "question": "Queue", "at_least": "90%"}, BAND, MACRO),
        plan(RECALL | {"slice": "all"}, BAND, MACRO | {"exclude": ["how to", "outage"]}),
        plan(threshold=0.7, name="Renamed", on_pass="Ship.", attempts=3),
        plan(costs=None, questions={"queue": {"costs": COSTS | {"unit": "min"}}}),
        plan(costs=COSTS | {"rules": [*COSTS["rules"], {"truth": "billing", "cost": 6}]}),
    ],
)
def test_a_plan_that_demands_as_much_is_no_hindsight(later):
    assert weakenings(plan(), later, CARD) == []


@pytest.mark.parametrize(
    ("later", "sentence"),
    [
        (plan(BAND, MACRO), "“Recall of Account access” (at least 90%) was dropped"),
        (plan(RECALL | {"at_least": 0.89}, BAND, MACRO), "weakened from at least 90% to at least 89%"),
        (plan(RECALL | {"slice": "channel=chat"}, BAND, MACRO), "was dropped"),
        (plan(RECALL, BAND | {"at_least": ""}, MACRO), "from at least 5% and at most 30% to at most 30%"),
        (plan(RECALL, BAND | {"at_least": 0.1, "at_most": 0.4}, MACRO), "was weakened"),
        (plan(RECALL, BAND, MACRO | {"exclude": ["outage", "howto", "billing"]}), "Macro F1 without"),
        (plan(attempts=1), "from 2 to 1"),
        (plan(proportions="Wilson"), "Wilson"),
        (plan(costs=COSTS | {"abstain": 2}), "The costs were changed."),
        (plan(costs=COSTS | {"rules": COSTS["rules"][::-1]}), "The costs were changed."),
        (plan(costs=None), "The costs were removed."),
    ],
)
def test_each_way_to_make_passing_easier_is_named(later, sentence):
    [found] = weakenings(plan(), later, CARD)
    assert sentence in found


def test_adding_costs_or_returning_to_exact_intervals_is_no_hindsight():
    assert weakenings(plan(costs=None, proportions="wilson"), plan(), CARD) == []


def test_an_earlier_plan_is_still_understood_after_the_card_changed():
    earlier = plan_of(RECALL, RECALL | {"label": "fraud"})
    [found] = weakenings(earlier, plan_of(RECALL | {"question": "queue"}), TWO_QUESTIONS)
    assert "Recall of fraud" in found
