import pytest

from tests.evaluation.scoring.samples import BILLING, COSTS, NONE, counted, plan_of, scored, tickets


def accuracy_run(correct, total, target, *, plan=None, **options):
    inputs = counted({(0, 0): correct, (0, 1): total - correct})
    return scored(plan_of({"metric": "accuracy", **target}, **(plan or {})), inputs, **options)


@pytest.mark.parametrize("proportions", ["clopper-pearson", "wilson"])
@pytest.mark.parametrize(
    ("correct", "total", "floor", "verdict"),
    [
        (77, 78, 0.97, "INCONCLUSIVE"),
        (59, 59, 0.95, "INCONCLUSIVE"),
        (687, 800, 0.70, "PASS"),
        (99, 100, 0.97, "INCONCLUSIVE"),
        (297, 300, 0.97, "PASS"),
        (990, 1000, 0.97, "PASS"),
        (687, 800, 0.89, "FAIL"),
    ],
)
def test_a_floor_is_judged_on_the_whole_interval(correct, total, floor, verdict, proportions):
    assert accuracy_run(correct, total, {"at_least": floor}, plan={"proportions": proportions})["verdict"] == verdict


def test_the_plan_chooses_the_interval_of_proportions():
    [criterion] = accuracy_run(77, 78, {"at_least": 0.9}, plan={"proportions": "wilson"})["criteria"]
    assert round(criterion["high"], 3) == 0.998


@pytest.mark.parametrize(
    ("band", "verdict"),
    [((0.8, 0.9), "PASS"), ((0.8, 0.87), "INCONCLUSIVE"), ((0.85, 0.86), "INCONCLUSIVE"), ((0.7, 0.8), "FAIL")],
)
def test_a_band_passes_only_around_the_whole_interval(band, verdict):
    assert accuracy_run(687, 800, {"at_least": band[0], "at_most": band[1]})["verdict"] == verdict


@pytest.mark.parametrize(("planned", "attempt"), [(2, 1), (2, 2), (1, 2), (2, None)])
def test_a_second_attempt_planned_or_made_widens_the_interval(planned, attempt):
    run = accuracy_run(297, 300, {"at_least": 0.97}, plan={"attempts": planned}, attempt=attempt)
    assert (run["verdict"], run["confidence_level"], run["attempt"]) == ("INCONCLUSIVE", 0.975, attempt)
    assert (run["risk"] is not None) == (planned == 1)


def test_attempts_beyond_the_plan_state_the_summed_risk():
    run = accuracy_run(297, 300, {"at_least": 0.9}, plan={"attempts": 2}, attempt=4)
    assert "3.96%" in run["risk"]  # 1.25 + 1.25 + 0.833 + 0.625


def test_a_caveat_withholds_a_pass_and_never_hides_a_fail():
    actions = {"on_pass": "Ship.", "on_inconclusive": "Wait.", "on_fail": "Revise."}
    caveats = ["The labels came from a model."]
    clean = accuracy_run(990, 1000, {"at_least": 0.9}, plan=actions)
    withheld = accuracy_run(990, 1000, {"at_least": 0.9}, plan=actions, caveats=caveats)
    failed = accuracy_run(500, 1000, {"at_least": 0.9}, plan=actions, caveats=caveats)
    assert [(run["verdict"], run["action"]) for run in (clean, withheld, failed)] == [
        ("PASS", "Ship."),
        ("INCONCLUSIVE", "Wait."),
        ("FAIL", "Revise."),
    ]
    assert withheld["criteria"][0]["verdict"] == "PASS"
    assert withheld["reason"].endswith("the labels came from a model.")
    assert failed["caveats"] == caveats


def test_the_reason_names_the_criterion_and_its_figures():
    assert accuracy_run(77, 78, {"at_least": 0.97})["reason"] == (
        "On 78 test tickets, the criterion cannot be settled: accuracy is 98.7%, but the "
        "true figure could be anywhere from 93.1% to 99.97%, and the plan requires at least 97%."
    )


def test_of_five_claims_one_wrong_approval_fails_the_run_whatever_else_is_open():
    impact = {"impact": ["routine"] * 3 + ["high"] * 2}
    inputs = tickets([0, 1, 0, 1, 0], [0, 1, NONE, 0, NONE], columns=impact)
    blocker = {"metric": "errors", "truth": "access", "answer": "billing", "slice": "impact=high", "at_most": 0}
    run = scored(plan_of({"metric": "coverage", "at_least": 0.5}, blocker), inputs)
    counts = {row["slice"]: (row["answered"], row["total"], row["wrong"]) for row in run["slices"]}
    assert (counts["impact=routine"], counts["impact=high"]) == ((2, 3, 0), (1, 2, 1))
    assert [each["verdict"] for each in run["criteria"]] == ["INCONCLUSIVE", "FAIL"]
    assert run["verdict"] == "FAIL"


@pytest.mark.parametrize(
    "criterion",
    [
        {"metric": "errors", "slice": "channel=fax"},
        {"metric": "errors", "truth": "security"},
        {"metric": "cost", "slice": "gold.issues=several"},
        {"metric": "latency_p50", "slice": "gold.source=adjudicated"},
        {"metric": "macro_f1", "exclude": "billing"},
        {"metric": "answered_accuracy"},
        {"metric": "out_of_scope_recall"},
        {"metric": "precision", "label": "billing"},
        {"metric": "f1", "label": "security"},
    ],
)
def test_no_data_is_inconclusive_even_for_a_target_that_anything_meets(criterion):
    inputs = tickets([BILLING], [NONE], columns={"channel": ["chat"]}, latency=[5])
    run = scored(plan_of(criterion | {"at_least": 0}, costs=COSTS), inputs)
    assert (run["verdict"], run["criteria"][0]["value"]) == ("INCONCLUSIVE", None)
    assert run["criteria"][0]["reason"][1:] in run["reason"]


@pytest.mark.parametrize(
    ("calls", "latency", "verdict"), [(71, 100, "INCONCLUSIVE"), (72, 100, "PASS"), (20, 2000, "FAIL")]
)
def test_p95_latency_can_fail_on_few_calls_but_passes_only_from_72(calls, latency, verdict):
    inputs = counted({(0, 0): calls}, latency=[latency] * calls)
    assert scored(plan_of({"metric": "latency_p95", "at_most": 1500}), inputs)["verdict"] == verdict
