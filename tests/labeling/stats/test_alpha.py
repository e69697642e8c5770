from itertools import permutations

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from labeling.stats import dirichlet
from labeling.stats.alpha import alpha
from tests.labeling.stats.agreement_cases import answers_by_ticket, any_ratings, published, written

OUT_OF_SCOPE = 4


@pytest.fixture(autouse=True)
def _few_draws(monkeypatch):
    monkeypatch.setattr(dirichlet, "MOST_DRAWS", 200)


def both_forms(ratings):
    return [alpha(ratings, rng).value for rng in (None, np.random.default_rng(0))]


def shared_labels(ratings):
    tickets = [list(answers.values()) for answers in answers_by_ticket(ratings) if len(answers) > 1]
    assume(len({label for labels in tickets for label in labels}) > 1)
    return tickets


@pytest.mark.parametrize(
    ("file", "ordinal", "expected"),
    [
        ("textbook/krippendorff-2011.csv", False, "0.743"),
        ("textbook/krippendorff-2011.csv", True, "0.815"),
        ("textbook/gwet-abstractors.csv", False, "0.79726"),
        ("senti4sd/labels.csv", False, "0.76148"),
    ],
)
def test_alpha_matches_published_figures(public_data, file, ordinal, expected):
    for value in both_forms(published(public_data / file, ordinal)):
        assert f"{value:.{len(expected) - 2}f}" == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("01.", "010", 1), ("01", "10", -0.5), ("0" * 100, "0" * 99 + "1", 0)],
    ids=["a skip is no label", "not clamped", "99 of 100 on one label"],
)
def test_alpha_is_right_at_its_extremes(first, second, expected):
    assert both_forms(written(first, second)) == pytest.approx([expected] * 2)


@pytest.mark.parametrize(
    ("people", "cause"), [((), "two people"), (("01..", "..01"), "two people"), (("001", "00."), "one label")]
)
def test_undefined_alpha_says_why(people, cause):
    estimate = alpha(written(*people), np.random.default_rng(0))
    assert (estimate.value, estimate.low, estimate.high) == (None, None, None)
    assert cause in estimate.reason


@given(st.booleans().flatmap(any_ratings))
def test_the_weighted_form_equals_the_krippendorff_package(ratings):
    if ratings.ordinal:
        ratings = ratings.where(ratings.labels != OUT_OF_SCOPE)
    counts = [np.bincount(labels, minlength=5) for labels in shared_labels(ratings)]
    level = "ordinal" if ratings.ordinal else "nominal"
    expected = krippendorff.alpha(value_counts=counts, level_of_measurement=level)
    assert both_forms(ratings) == pytest.approx([expected] * 2)


@given(any_ratings(ordinal=True))
def test_out_of_scope_is_as_far_from_any_label_as_the_ends_are_from_each_other(ratings):
    tickets = shared_labels(ratings)
    everything = [label for labels in tickets for label in labels]

    def distance(one, other):
        if one == other:
            return 0
        low, high = (0, 3) if OUT_OF_SCOPE in (one, other) else sorted((one, other))
        between = sum(low <= label <= high for label in everything)
        return (between - (everything.count(low) + everything.count(high)) / 2) ** 2

    def spread(labels):
        return sum(distance(*pair) for pair in permutations(labels, 2)) / (len(labels) - 1)

    expected = 1 - sum(map(spread, tickets)) / spread(everything)
    assert both_forms(ratings) == pytest.approx([expected] * 2)


def test_a_scale_of_two_labels_and_out_of_scope_is_nominal():
    people = "00112201", "01122001"
    nominal, ordinal = (written(*people, label_count=3, ordinal=ordinal) for ordinal in (False, True))
    assert both_forms(ordinal) == pytest.approx(both_forms(nominal))


@given(st.booleans().flatmap(any_ratings))
def test_the_interval_holds_the_value_and_never_passes_one(ratings):
    shared_labels(ratings)
    estimate = alpha(ratings, np.random.default_rng(0))
    assert -np.inf < estimate.low <= estimate.value <= estimate.high <= 1
