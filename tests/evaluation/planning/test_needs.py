from dataclasses import replace

import numpy as np
import pytest

from evaluation.criteria import Criterion
from evaluation.planning.needs import NONE_COUNTS, TOO_CLOSE, WRONG_SIDE, effort, need
from evaluation.planning.outlook import Outlook, one_sided
from evaluation.planning.traffic import Traffic
from evaluation.scoring.measurement import Method, Quantity
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.outcomes import Outcomes, with_violations
from evaluation.scoring.verdicts import judge

# Rows are truths and columns answers: two labels, then out of scope or abstaining.
MATRIX = np.array([[780, 20, 50], [6, 124, 20], [0, 0, 0]])
PRICES = with_violations(np.array([[0, 6, 2], [60, 0, 2], [6, 6, 2.0]]))


def tickets(matrix, **rest):
    cells = np.arange(9).repeat(np.ravel(matrix))
    classes = {"common": 0, "rare": 1, "out_of_scope": 2}
    return Outcomes(classes, cells // 3, cells % 3, False, np.zeros(len(cells), bool), prices=PRICES, **rest)


def outlook(value=None, share=1, kept=None, **criterion):
    quantity = Quantity(criterion["metric"], label=criterion.get("label", ""))
    kept = tickets(0 * MATRIX) if kept is None else kept
    return Outlook(Criterion(**criterion), quantity, kept, Traffic.like(tickets(MATRIX)), share, value)


def needed(assumed, tail=0.025):
    return need(assumed, tail, "clopper_pearson")


def test_a_label_needs_its_trials_divided_by_its_prevalence_and_then_dev_and_hours():
    found = needed(outlook(0.99, 0.1, metric="recall", label="rare", at_least=0.97))

    assert (found.counting, found.tickets) == (478, 4780)
    assert vars(effort(700, 0.3, 2, 18)) == {"test": 700, "tickets": 1000, "hours": 10}


@pytest.mark.parametrize(("metric", "calls"), [("latency_p95", 72), ("latency_p99", 368)])
def test_a_percentile_needs_its_fewest_calls_when_all_are_in_time(metric, calls):
    assert needed(outlook(1, metric=metric, at_most=800)).tickets == calls


def test_calls_already_made_count_and_a_failed_one_is_never_in_time():
    matrix, quick = [[50, 0, 0], [0] * 3, [0] * 3], np.full(50, 100.0)
    made = outlook(1, kept=tickets(matrix, latency_ms=quick), metric="latency_p95", at_most=800)
    one_failed = replace(made, kept=tickets(matrix, latency_ms=quick, failed=np.arange(50) == 0))

    assert needed(made).tickets == 72 - 50
    assert needed(one_failed).tickets == 110 - 50  # 109 of 110 is the first to bound a rate above 0.95.


def test_a_latency_band_is_planned_as_its_two_limits():
    floor, ceiling = one_sided(Criterion(metric="latency_p95", at_least=100, at_most=800))

    assert [outlook(**side.model_dump()).target for side in (floor, ceiling)] == [(0.05, None), (0.95, None)]


def test_a_labels_f1_is_planned_as_the_proportion_behind_it():
    def f1(share):
        return 2 * share / (1 + share)

    assert needed(outlook(f1(0.99), metric="f1", label="rare", at_least=f1(0.97))).tickets == 478


def test_a_blocker_needs_to_meet_one_ticket():
    assert needed(outlook(share=0.1, metric="errors", at_most=0)).tickets == 16  # 0.9 ** 16 < 0.2 < 0.9 ** 15
    assert needed(outlook(kept=tickets(MATRIX), metric="errors", at_most=0)).tickets == 0


@pytest.mark.parametrize(
    ("assumed", "obstacle"),
    [
        (outlook(0.96, metric="accuracy", at_least=0.97), WRONG_SIDE),
        (outlook(0.31, metric="abstention_rate", at_least=0.05, at_most=0.3), WRONG_SIDE),
        (outlook(1.6, metric="cost", at_most=1.5), WRONG_SIDE),
        (outlook(0.99, 0.001, metric="recall", label="rare", at_least=0.97), TOO_CLOSE),
        (outlook(0.999, metric="cost", at_most=1), TOO_CLOSE),
        (outlook(0.99, 0, metric="recall", label="rare", at_least=0.97), NONE_COUNTS),
    ],
)
def test_it_says_when_tickets_cannot_help(assumed, obstacle):
    assert needed(assumed).obstacle == obstacle


def test_a_flawless_sample_is_not_assumed_to_stay_flawless():
    seen = tickets([[59, 0, 0], [0] * 3, [0] * 3])

    assert outlook(metric="accuracy", at_least=0.95).like(seen, 59).value == pytest.approx(59.5 / 60)


def test_assuming_a_cost_scales_the_mistakes_that_were_seen():
    # The matrix costs (20 * 6 + 6 * 60 + 70 * 2) / 1000 = 0.62 a ticket.
    halved = Traffic.like(tickets(MATRIX)).tuned_to(0.31, Quantity("cost"), tickets(MATRIX))

    assert halved.shares * 1000 == pytest.approx([815, 137, 0, 10, 25, 3, 10])


@pytest.mark.parametrize("kept", [0 * MATRIX, MATRIX // 5], ids=["from nothing", "as a top-up"])
@pytest.mark.parametrize(
    "criterion",
    [
        {"metric": "cost", "at_most": 1},
        {"metric": "macro_f1", "at_least": 0.86},
        {"metric": "weighted_f1", "at_least": 0.91},
    ],
    ids=lambda criterion: criterion["metric"],
)
def test_about_80_percent_of_fresh_samples_of_the_simulated_size_pass(criterion, kept):
    assumed = outlook(kept=tickets(kept), **criterion).like(tickets(MATRIX), 1000)
    more, rng = needed(assumed).tickets, np.random.default_rng(1)
    method = Method(0.025, "clopper_pearson", rng, draws=2000)

    samples = (tickets(kept.ravel() + new) for new in rng.multinomial(more, MATRIX.ravel() / 1000, 300))
    measured = (METRICS[criterion["metric"]].measure(each, assumed.quantity, method) for each in samples)

    assert 0.72 < np.mean([judge(assumed.criterion, each) == "PASS" for each in measured]) < 0.88
