import json

import numpy as np
import pytest

from evaluation.scoring.inputs import Answers, Split
from evaluation.scoring.metric_kinds import OF_MORE_THAN_ANSWERS
from evaluation.scoring.metrics import METRICS
from tests.evaluation.scoring.samples import (
    BILLING,
    COSTS,
    NONE,
    SECURITY,
    TWO_QUESTIONS,
    counted,
    plan_of,
    scored,
    tickets,
)
from workspace.errors import Invalid

FOUR = tickets(
    [BILLING, SECURITY, SECURITY, NONE],
    [BILLING, BILLING, NONE, NONE],
    columns={"channel": ["mail", "chat", "chat", ""]},
    sources=["agreed", "adjudicated", "agreed", "agreed"],
    several=[False, True, True, False],
    latency=[1, 2, 3, 4],
)
FOUR_BY_SLICE = [  # correct, wrong, abstained
    ("all", 1, 1, 2),
    ("channel=", 0, 0, 1),
    ("channel=chat", 0, 1, 1),
    ("channel=mail", 1, 0, 0),
    ("gold.label=billing", 1, 0, 0),
    ("gold.label=security", 0, 1, 1),
    ("gold.label=out_of_scope", 0, 0, 1),
    ("gold.source=adjudicated", 0, 1, 0),
    ("gold.source=agreed", 1, 0, 2),
    ("gold.issues=several", 0, 1, 1),
]


def test_every_slice_is_listed_in_order_and_can_be_named_by_a_criterion():
    criteria = [{"metric": "abstention_rate", "slice": name, "at_most": 1} for name, *_ in FOUR_BY_SLICE]
    run = scored(plan_of(*criteria), FOUR)
    assert [(row["slice"], row["correct"], row["wrong"], row["abstained"]) for row in run["slices"]] == FOUR_BY_SLICE
    assert [(each["numerator"], each["denominator"]) for each in run["criteria"]] == [
        (counts[-1], sum(counts)) for _, *counts in FOUR_BY_SLICE
    ]


def test_a_criterion_is_reported_in_the_words_of_the_card():
    criterion = {"metric": "routed_recall", "label": "SECURITY", "slice": "channel = chat", "at_least": 0.9}
    [found] = scored(plan_of(criterion), FOUR)["criteria"]
    assert found["title"] == "Routed recall of Security where channel=chat"
    assert (found["question"], found["label"], found["value"]) == ("queue", "security", 0.5)


def test_a_question_shows_its_confusion_its_labels_and_where_its_cost_comes_from():
    [question] = scored(plan_of(costs=COSTS), FOUR)["questions"]
    assert [tuple(cell.values()) for cell in question["confusion"]] == [
        ("billing", "billing", 1),
        ("security", "billing", 1),
        ("security", None, 1),
        ("out_of_scope", None, 1),
    ]
    assert [label["support"] for label in question["labels"]] == [1, 0, 0, 0, 2, 1]
    assert [question["labels"][0][name]["value"] for name in ("precision", "recall")] == [0.5, 1]
    assert [(source["label"], source["per_ticket"]) for source in question["cost"]["sources"]] == [
        ("security", pytest.approx(123.2 / 4)),
        ("out_of_scope", pytest.approx(3.1 / 4)),
        ("billing", pytest.approx(0.1 / 4)),
    ]
    assert question["cost"]["value"] == pytest.approx(126.4 / 4)


@pytest.mark.parametrize("inputs", [FOUR, tickets([], [], latency=[]), tickets([NONE], [NONE], latency=[0])])
def test_a_scorecard_is_plain_json_with_a_reason_beside_every_missing_number(inputs):
    criteria = [
        {"metric": name, "at_most": 1} | dict.fromkeys(metric.requires, "outage")
        for name, metric in METRICS.items()
        if metric.needs not in OF_MORE_THAN_ANSWERS
    ]
    run = scored(plan_of(*criteria, costs=COSTS), inputs)
    unexplained = []

    def note(found):
        if "value" in found and None in (found["value"], found["low"], found["high"]) and not found["reason"]:
            unexplained.append(found)
        return found

    assert json.loads(json.dumps(run, allow_nan=False), object_hook=note) == run
    assert unexplained == []


def test_an_interval_depends_on_the_seed_and_not_on_the_rest_of_the_plan():
    inputs = counted({(0, 0): 50, (0, 1): 5, (1, 1): 40})
    cost, macro = {"metric": "cost", "at_most": 5}, {"metric": "macro_f1", "at_least": 0.5}

    def cost_bound(*criteria, seed):
        run = scored(plan_of(*criteria, costs=COSTS), inputs, seed=seed)
        assert run["criteria"][-1]["high"] == run["questions"][0]["cost"]["high"]
        return run["criteria"][-1]["high"]

    assert cost_bound(cost, seed=7) == cost_bound(macro, cost | {"at_most": 9}, seed=7) != cost_bound(cost, seed=8)


def test_each_question_is_scored_on_its_own_answers_and_threshold():
    labels = {"queue": np.array([0, 1]), "urgency": np.array([1, 1])}
    split = Split(labels, {}, ["agreed"] * 2, dict.fromkeys(labels, np.zeros(2, dtype=bool)))
    answers = Answers(dict.fromkeys(labels, np.array([0, 1])), {"urgency": np.array([0.9, 0.1])})
    plan = plan_of(*({"metric": "accuracy", "question": key, "at_least": 0.5} for key in labels))
    run = scored(plan, (split, answers), TWO_QUESTIONS, thresholds={"queue": None, "urgency": 0.5})
    assert [(each["title"], each["value"]) for each in run["criteria"]] == [
        ("Accuracy for queue", 1),
        ("Accuracy for urgency", 0),
    ]
    totals = [(row["question"], row["abstained"]) for row in run["slices"] if row["slice"] == "all"]
    assert totals == [("queue", 0), ("urgency", 1)]


@pytest.mark.parametrize(
    ("criterion", "extras", "threshold", "message"),
    [
        ({"metric": "latency_p95"}, {}, None, "no “latency_ms” column"),
        ({"metric": "latency_p95"}, {"latency": [1, np.nan]}, None, "empty for 1 of"),
        ({"metric": "coverage", "slice": "chanel=chat"}, {}, None, "no slice column “chanel”"),
        ({"metric": "coverage"}, {}, 0.5, "missing for 1 of 1"),
        ({"metric": "coverage"}, {"confidence": [np.nan, 0.2]}, 0.5, "missing for 1 of 1"),
        ({"metric": "recall", "label": "spam"}, {}, None, "not a label"),
    ],
)
def test_a_run_is_refused_when_the_plan_needs_what_the_inputs_lack(criterion, extras, threshold, message):
    with pytest.raises(Invalid) as refusal:
        scored(
            plan_of(criterion | {"at_most": 1}), tickets([0, 0], [0, NONE], **extras), thresholds={"queue": threshold}
        )
    assert message in str(refusal.value.as_json())
