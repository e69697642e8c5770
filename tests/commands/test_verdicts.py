import pytest

from tests.commands.examples import Example, counts

STATUS = {"PASS": 0, "FAIL": 1, "INCONCLUSIVE": 3}


def labels(count):
    return ["security"] + ["billing"] * (count - 1)


def judge(example, right, total, floor, verdict, **plan):
    answers = labels(right) + ["outage"] * (total - right)
    command = example.evaluation(answers, {"metric": "accuracy", "at_least": floor}, **plan)
    scorecard = example.goldgate.json(*command, status=STATUS.get(verdict))
    (criterion,) = scorecard["criteria"]
    assert (criterion["metric"], criterion["value"]) == ("accuracy", right / total)
    assert verdict is None or scorecard["verdict"] == criterion["verdict"] == verdict
    return criterion["low"], criterion["high"]


@pytest.mark.parametrize(
    ("right", "total", "wilson", "clopper_pearson", "floor", "verdict"),
    [
        (77, 78, (0.931, 0.998), (0.9306, 0.9997), 0.97, "INCONCLUSIVE"),
        (59, 59, (0.939, 1), (0.9394, 1), 0.95, "INCONCLUSIVE"),
        (687, 800, (0.833, 0.881), (0.8327, 0.8822), 0.70, "PASS"),
        (99, 100, (0.946, 0.998), (0.9455, 0.9997), 0.97, "INCONCLUSIVE"),
        (297, 300, (0.971, 0.997), (0.9711, 0.9979), 0.97, "PASS"),
        (990, 1000, (0.982, 0.995), (0.9817, 0.9952), 0.97, "PASS"),
    ],
)
def test_a_rate_gets_its_reference_interval_and_verdict(example, right, total, wilson, clopper_pearson, floor, verdict):
    example.freeze(labels(total))
    assert judge(example, right, total, floor, verdict) == pytest.approx(clopper_pearson, abs=5e-5)
    assert judge(example, right, total, floor, None, proportions="wilson") == pytest.approx(wilson, abs=5e-4)


def test_297_of_300_no_longer_passes_when_two_attempts_are_planned(example):
    example.freeze(labels(300))
    judge(example, 297, 300, 0.97, "INCONCLUSIVE", attempts=2)


def test_new_predictions_use_an_attempt_and_a_repeat_does_not(goldgate, example):
    example.freeze(["billing", "outage"])
    tries = (["billing", "billing"], ["billing", "billing"], ["billing", "outage"])
    criterion = {"metric": "accuracy", "at_least": 0.5}
    assert [goldgate.json(*example.evaluation(each, criterion), status=3)["attempt"] for each in tries] == [1, 1, 2]


def test_one_wrong_approval_among_five_claims_fails_the_run(goldgate, tmp_path):
    card = {"task": "Decide a claim.", "questions": [{"key": "claim", "labels": [{"key": "approve"}, {"key": "deny"}]}]}
    example = Example(goldgate, tmp_path, card)
    example.freeze(["approve", "deny", "approve", "deny", "approve"], kinds=["routine"] * 3 + ["high-impact"] * 2)
    blocker = {"metric": "errors", "truth": "deny", "answer": "approve", "slice": "kind=high-impact", "at_most": 0}
    command = example.evaluation(["approve", "deny", "", "approve", "abstain"], blocker)

    scorecard = goldgate.json(*command, status=1)

    assert scorecard["verdict"] == "FAIL"
    assert counts(scorecard, "kind=routine") == (3, 2, 1, 0)
    assert counts(scorecard, "kind=high-impact") == (2, 1, 1, 1)
    assert {row["question"] for row in scorecard["slices"]} == {"claim"}
    printed = goldgate.run(*command, status=1).stdout
    assert printed.startswith("FAIL: ")
    assert ["2", "1", "1", "1", "kind=high-impact"] in [line.split() for line in printed.splitlines()]


def test_a_missing_prediction_refuses_the_run_and_is_named(goldgate, example):
    example.freeze(["billing"] * 18)
    command = example.evaluation(["billing"] * 17, {"metric": "accuracy", "at_least": 0.5})
    assert "“17”" in goldgate.run(*command, status=2).stderr
