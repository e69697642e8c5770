import pytest

from evaluation.scoring.wording import rounded, target


@pytest.mark.parametrize(
    ("value", "metric", "targets", "written"),
    [
        (0.05705, "abstention_rate", (), "5.7%"),
        (0.24, "coverage", (0.7,), "24.0%"),
        (0.97, "accuracy", (0.97,), "97.0%"),
        (0.96996, "accuracy", (0.97,), "96.996%"),
        (0.97004, "accuracy", (None, 0.97), "97.004%"),
        (0.9506, "accuracy", (0.9508,), "95.06%"),
        (0.9997, "accuracy", (), "99.97%"),
        (0.0002, "fallback_share", (), "0.02%"),
        (1.0, "accuracy", (), "100.0%"),
        (0.8176, "cost", (2,), "0.82"),
        (2.0004, "cost", (2,), "2.0004"),
        (0.00314, "cost", (), "0.0031"),
        (0.1 + 0.2, "cost", (0.3,), "0.30"),
        (1234.56, "latency_p95", (1500,), "1,235 ms"),
        (1500.3, "latency_p95", (1500,), "1,500.3 ms"),
        (1.44, "latency_p50", (), "1.4 ms"),
        (3, "errors", (0,), "3"),
    ],
)
def test_a_figure_is_short_but_never_rounded_onto_or_past_its_target(value, metric, targets, written):
    assert rounded(value, metric, *targets) == written


def test_a_target_is_stated_in_full():
    assert target(0.99995, None, "accuracy") == "at least 99.995%"
    assert target(0.07, 0.3, "abstention_rate") == "at least 7% and at most 30%"
    assert target(None, 1500.5, "latency_p95") == "at most 1,500.5 ms"
