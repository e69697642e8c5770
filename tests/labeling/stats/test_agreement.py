from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given

from labeling.stats.breakdown import by_label, by_rater
from labeling.stats.confusion import Swap, confusions
from labeling.stats.kappa import rater_pairs
from labeling.stats.summary import summarize
from tests.labeling.stats.agreement_cases import answers_by_ticket, any_ratings, from_judgments, published, written


def share(matches):
    return pytest.approx(np.mean(matches)) if matches else None


def ordered_pairs(ratings):
    return [pair for answers in answers_by_ticket(ratings) for pair in permutations(answers.items(), 2)]


def test_coefficients_match_the_textbooks(public_data):
    krippendorff, fleiss, gwet = (
        published(public_data / "textbook" / f"{name}.csv")
        for name in ("krippendorff-2011", "fleiss-1971", "gwet-abstractors")
    )
    assert round(summarize(krippendorff).gwet_ac1.value, 5) == 0.77544
    assert round(summarize(fleiss).fleiss_kappa.value, 3) == 0.430
    assert round(summarize(gwet).gwet_ac1.value, 5) == 0.84933
    assert round(rater_pairs(gwet)[0].kappa.value, 5) == 0.79641


def test_senti4sd_has_its_known_disputes(public_data):
    summary = summarize(published(public_data / "senti4sd" / "labels.csv"))
    assert (summary.tickets, summary.agreed, summary.disputed, summary.single) == (4423, 3380, 1043, 0)


def test_raw_agreement_weighs_tickets_equally_and_leaves_out_those_judged_once():
    summary = summarize(written("0013", "002.", ".1.."))
    assert (summary.tickets, summary.agreed, summary.disputed, summary.single) == (3, 1, 2, 1)
    assert summary.raw.value == pytest.approx((1 + 1 / 3 + 0) / 3)


def test_one_label_leaves_the_kappas_undefined_but_not_ac1():
    ratings = written("000", "000")
    summary = summarize(ratings)
    assert (summary.raw.value, summary.gwet_ac1.value) == (1, 1)
    for kappa in summary.fleiss_kappa, rater_pairs(ratings)[0].kappa:
        assert kappa.value is None
        assert "one label" in kappa.reason


def test_ac1_counts_out_of_scope_as_a_choice_once_it_is_used():
    # Raw agreement is 3/4, and shares of 3/8 and 5/8 give 15/32 to divide by one less than the choices.
    assert summarize(written("0011", "0111", label_count=3)).gwet_ac1.value == pytest.approx(9 / 17)
    assert summarize(written("0022", "0222", label_count=3)).gwet_ac1.value == pytest.approx(33 / 49)


def test_no_judgments_give_empty_results():
    ratings = written()
    assert "two people" in summarize(ratings).raw.reason
    assert by_label(ratings) == by_rater(ratings) == rater_pairs(ratings) == confusions(ratings).pairs == ()


@pytest.mark.parametrize("label", [-1, 5])
def test_a_label_outside_the_card_is_refused(label):
    with pytest.raises(ValueError, match="between 0 and 4"):
        from_judgments([(0, 0, label)])


@given(any_ratings())
def test_specific_agreement_is_how_often_another_gives_the_same_label(ratings):
    pairs = ordered_pairs(ratings)
    assert [(row.label, row.judgments, row.agreement.value) for row in by_label(ratings)] == [
        (label, count, share([b == a for (_, a), (_, b) in pairs if a == label]))
        for label, count in sorted(Counter(ratings.labels.tolist()).items())
    ]


@given(any_ratings())
def test_a_person_is_compared_with_everyone_on_their_tickets(ratings):
    pairs, tickets = ordered_pairs(ratings), answers_by_ticket(ratings)
    assert [(row.rater, row.tickets, row.agreement.value) for row in by_rater(ratings)] == [
        (
            rater,
            sum(rater in answers and len(answers) > 1 for answers in tickets),
            share([a == b for (r, a), (_, b) in pairs if r == rater]),
        )
        for rater in sorted(set(ratings.raters.tolist()))
    ]


@given(any_ratings())
def test_cohens_kappa_uses_only_the_tickets_that_a_pair_shares(ratings):
    shared = {}
    for (r, a), (s, b) in ordered_pairs(ratings):
        if r < s:
            shared.setdefault((r, s), []).append((a, b))
    found = rater_pairs(ratings)
    assert [(row.first, row.second) for row in found] == sorted(shared, key=lambda k: (-len(shared[k]), k))
    for row in found:
        first, second = np.array(shared[row.first, row.second]).T
        raw, chance = np.mean(first == second), np.equal.outer(first, second).mean()
        assert (row.tickets, row.raw) == (len(first), pytest.approx(raw))
        assert row.kappa.value == (None if chance == 1 else pytest.approx(1 - (1 - raw) / (1 - chance)))
    assert rater_pairs(ratings, limit=2) == found[:2]


def test_two_people_who_swap_two_labels_are_named():
    worst = confusions(written("1112203", "2221103", "1112200")).pairs[0]
    assert (worst.first, worst.second, worst.tickets) == (1, 2, 5)
    assert worst.swaps == (Swap(0, 1, 3), Swap(2, 1, 3), Swap(1, 0, 2))


@given(any_ratings())
def test_a_confusion_counts_each_ticket_once_and_keeps_its_commonest_swaps(ratings):
    tickets = [list(answers.values()) for answers in answers_by_ticket(ratings)]
    met = Counter(pair for labels in tickets for pair in combinations(sorted(set(labels)), 2))
    found = confusions(ratings)
    assert [((row.first, row.second), row.tickets) for row in found.pairs] == sorted(
        met.items(), key=lambda item: (-item[1], item[0])
    )
    assert found.diagonal == tuple(sum(labels.count(k) > 1 for labels in tickets) for k in range(5))
    for row in found.pairs:
        swaps = Counter((r, s) for (r, a), (s, b) in ordered_pairs(ratings) if (a, b) == (row.first, row.second))
        assert [swap.tickets for swap in row.swaps] == sorted(swaps.values(), reverse=True)[:3]
        assert all(swaps[swap.first_rater, swap.second_rater] == swap.tickets for swap in row.swaps)


def test_a_crowd_costs_only_the_pairs_who_met():
    crowd = from_judgments([(rater // 2, rater, rater % 3) for rater in range(100_000)])
    assert [(row.first, row.second) for row in rater_pairs(crowd, limit=2)] == [(0, 1), (2, 3)]
    assert sum(row.tickets for row in confusions(crowd).pairs) == 50_000
