import pytest

from evaluation.hindsight import weakenings
from labeling.card import Card
from tests.evaluation.scoring.samples import ACCESS, BILLING, CARD, OUTAGE, counted, plan_of, scored
from workspace.errors import Invalid

EACH = {"metric": "recall", "label": "each", "at_least": 0.8}


def test_a_floor_for_each_label_gives_one_finding_for_each_that_is_not_excluded():
    plan = plan_of(EACH | {"exclude": ["how to", "Security"]}, {"metric": "coverage", "at_least": 0.5})
    inputs = counted({(BILLING, BILLING): 100, (ACCESS, BILLING): 50, (OUTAGE, OUTAGE): 2})
    assert [(found["label"], found["verdict"]) for found in scored(plan, inputs)["criteria"]] == [
        ("billing", "PASS"),
        ("access", "FAIL"),
        ("outage", "INCONCLUSIVE"),
        (None, "PASS"),
    ]


def test_a_new_exception_is_hindsight_unless_it_keeps_a_floor_of_its_own():
    excepted = EACH | {"exclude": ["security"]}
    assert weakenings(plan_of(EACH), plan_of(excepted), CARD) == [
        "The criterion “Recall of Security” (at least 80%) was dropped."
    ]
    assert weakenings(plan_of(EACH), plan_of(excepted, EACH | {"label": "security", "at_least": 0.9}), CARD) == []


@pytest.mark.parametrize("exclude", [["fraud"], ["billing", "access", "outage", "howto", "security"]])
def test_exceptions_must_be_labels_and_leave_one_over(exclude):
    with pytest.raises(Invalid):
        plan_of(EACH | {"exclude": exclude}).check(CARD)


def test_a_label_called_each_stays_a_label():
    card = Card.from_data({"task": "t", "questions": [{"key": "queue", "labels": ["each", "once"]}]})
    assert [criterion.label for criterion in plan_of(EACH).expanded_criteria(card)] == ["each"]
    with pytest.raises(Invalid):
        plan_of(EACH | {"exclude": ["once"]}).check(card)
