import numpy as np
import pytest

from labeling.stats.alpha import alpha
from labeling.stats.estimate import Estimate
from labeling.stats.reading import reading
from labeling.stats.summary import summarize
from tests.labeling.stats.agreement_cases import written


def read(ratings):
    return reading(alpha(ratings, np.random.default_rng(0)), summarize(ratings))


@pytest.mark.parametrize(
    ("low", "high", "finding"),
    [
        (0.800, 0.95, "labels are reliable:"),
        (0.799, 0.99, "More tickets would show whether it reaches 0.800"),
        (0.667, 0.79, "tentative conclusions only"),
        (0.666, 0.79, "tentative conclusions at best"),
        (0.666, 0.99, "too early to say"),
        (0.300, 0.66, "not reliable"),
    ],
)
def test_the_reading_follows_the_interval_and_not_the_value(low, high, finding):
    assert finding in reading(Estimate(high, low, high), summarize(written("0011", "0110")))


def test_low_alpha_with_high_raw_agreement_is_put_down_to_a_dominant_label():
    assert "one label is so common" in read(written("0" * 100, "0" * 99 + "1"))
    assert "Raw agreement is high" not in read(written("0011", "0110"))


def test_a_few_distant_disputes_are_not_put_down_to_a_dominant_label():
    agreed = "0123" * 22
    assert "far apart" in read(written(agreed + "0" * 14, agreed + "3" * 14, ordinal=True))


def test_without_a_value_or_an_interval_nothing_is_concluded():
    assert "Only one label was used" in read(written("00", "00"))
    assert "Without an interval" in reading(Estimate(0.99), summarize(written("01", "01")))
