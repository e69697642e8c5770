"""Every figure of a stratified sample, against the same figure with scikit-learn's or NumPy's weights."""

import numpy as np
import pytest
from scipy.stats import beta
from sklearn import metrics

from benchmarks.replays import card_of
from evaluation.plan import Plan
from evaluation.scoring.inputs import Answers, Incumbent, Split
from evaluation.scoring.scorecard import score
from evaluation.scoring.weighting import Weighting

CARD = card_of("abc")
POPULATIONS = (150, 2000, 7850)


def scorecard(criteria, truth, answers, strata, populations=POPULATIONS, made=False, other=None, columns=None, **basis):
    design = {
        "kind": "stratified",
        "strata": [{"population": population} for population in populations],
        "basis": {"by": "confidence", "question": "q", "column": "", "pure": 0} | basis,
    }
    weighting = None if strata is None else Weighting.of(design, strata)
    weighting = Weighting(design, weighting.strata, answers) if made else weighting
    several = {"q": np.zeros(len(truth), dtype=bool)}
    split = Split({"q": truth}, columns or {}, ["agreed"] * len(truth), several, weighting=weighting)
    plan = Plan.from_data(
        {"criteria": [each | {"at_least": 0} for each in criteria], "costs": {"wrong": 7, "abstain": 1}}
    )
    incumbent = None if other is None else Incumbent({"q": other})
    return score(
        CARD, plan, split, answers, thresholds={}, attempt=1, caveats=[], seed=0, incumbent=incumbent
    ).as_json()


def sample(seed):
    rng = np.random.default_rng(seed)
    strata = np.repeat([1, 2, 3], [100, 80, 60])
    truth = np.where(strata == 1, rng.choice(3, 240, p=[0.8, 0.1, 0.1]), rng.integers(3, size=240))
    given, other = (np.where(rng.random(240) < 0.6 / strata**2, rng.integers(3, size=240), truth) for _ in range(2))
    answers = Answers({"q": given}, {"q": rng.uniform(0.3 * strata - 0.1, 1)}, rng.gamma(2, 300 / strata))
    return truth, answers, strata, other


def test_every_figure_is_weighted():
    truth, answers, strata, other = sample(0)
    given, stated, weights = answers.labels["q"], answers.confidence["q"], np.array([1.5, 25, 7850 / 60])[strata - 1]
    right, weighted = given == truth, {"sample_weight": weights}
    odd = np.arange(240) % 2 == 1
    edges = np.quantile(stated, np.arange(1, 10) / 10, method="inverted_cdf", weights=weights)
    bins = np.searchsorted(edges, stated)
    macro_f1, old_macro_f1 = (metrics.f1_score(truth, each, average="macro", **weighted) for each in (given, other))
    expected = [
        ({"metric": "accuracy"}, metrics.accuracy_score(truth, given, **weighted)),
        ({"metric": "accuracy", "slice": "side=odd"}, np.average(right[odd], weights=weights[odd])),
        ({"metric": "precision", "label": "a"}, metrics.precision_score(truth == 0, given == 0, **weighted)),
        ({"metric": "recall", "label": "a"}, metrics.recall_score(truth == 0, given == 0, **weighted)),
        ({"metric": "f1", "label": "a"}, metrics.f1_score(truth == 0, given == 0, **weighted)),
        ({"metric": "macro_f1"}, macro_f1),
        ({"metric": "weighted_f1"}, metrics.f1_score(truth, given, average="weighted", **weighted)),
        ({"metric": "cost"}, 7 * np.average(~right, weights=weights)),
        ({"metric": "brier"}, metrics.brier_score_loss(right, stated, **weighted)),
        ({"metric": "ece"}, np.abs(np.bincount(bins, weights * (right - stated))).sum() / 10_000),
        ({"metric": "latency_p50"}, np.quantile(answers.latency_ms, 0.5, method="inverted_cdf", weights=weights)),
        ({"metric": "accuracy", "change": True}, np.average(right * 1.0 - (other == truth), weights=weights)),
        ({"metric": "macro_f1", "change": True}, macro_f1 - old_macro_f1),
    ]
    columns = {"side": np.where(odd, "odd", "even").tolist()}
    found = scorecard([criterion for criterion, _ in expected], truth, answers, strata, other=other, columns=columns)
    assert [each["value"] for each in found["criteria"]] == pytest.approx([float(value) for _, value in expected])
    assert all(each["low"] < each["value"] < each["high"] for each in found["criteria"])
    assert found["criteria"][0]["numerator"] == right.sum()

    (question,) = found["questions"]
    matrix = metrics.confusion_matrix(truth, given, normalize="all", **weighted)
    assert [cell["share"] for cell in question["confusion"]] == pytest.approx(matrix[matrix > 0])
    assert sum(each["per_ticket"] for each in question["cost"]["sources"]) == pytest.approx(expected[7][1])
    assert question["sanity"]["most_common"]["share"] == pytest.approx(matrix.sum(axis=1).max())
    assert question["calibration"]["before"]["confidence"] == pytest.approx(np.average(stated, weights=weights))


def test_a_pool_labeled_whole_has_the_intervals_of_a_random_sample():
    truth, answers, strata, _ = sample(0)
    criteria = [{"metric": "recall", "label": "a"}, {"metric": "macro_f1"}, {"metric": "cost"}]
    census, plain = (scorecard(criteria, truth, answers, each, (100, 80, 60))["criteria"] for each in (strata, None))
    for ours, theirs in zip(census, plain, strict=True):
        assert (ours["low"], ours["high"]) == pytest.approx((theirs["low"], theirs["high"]), rel=0.01)


def test_an_oversampled_label_is_known_precisely_only_for_the_candidate_that_made_the_strata():
    strata = np.repeat([1, 2], 100)
    answers, truth = Answers({"q": strata - 1}, {}), strata - 1
    criteria = [{"metric": "precision", "label": "a"}, {"metric": "recall", "label": "a"}]

    def lows(made):
        found = scorecard(criteria, truth, answers, strata, (200, 9800), made, by="label", pure=1)
        return [each["low"] for each in found["criteria"]]

    precision, recall = lows(made=True)
    assert precision == pytest.approx(beta.ppf(0.025, 100, 1), abs=1e-4)
    # 100 tickets without a miss leave room for 3.6% of 9,800, which is more than the 200 that were found.
    assert recall == pytest.approx(200 / (200 + 0.0369 * 9800), abs=0.02)
    assert lows(made=False)[0] < 0.4


def test_a_slice_that_is_a_stratum_has_its_own_exact_interval():
    strata, truth = np.repeat([1, 2], 59), np.arange(118) % 2
    columns = {"channel": ["chat"] * 59 + ["mail"] * 59}
    asked = [{"metric": "accuracy", "slice": "channel=chat"}]
    found = scorecard(
        asked, truth, Answers({"q": truth}, {}), strata, (100, 9900), columns=columns, column="channel", pure=1
    )
    assert found["criteria"][0]["low"] == pytest.approx(0.9394, abs=1e-4)
