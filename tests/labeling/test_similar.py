import csv
import random
import re

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import CountVectorizer

from labeling import similar
from labeling.similar import near_identical, near_identical_groups

MAIL = (
    "Dear support, on Monday I moved my savings to the joint account and the money has not arrived. "
    "The app shows the transfer as complete, but my partner sees nothing. We need it for the rent on Friday. "
)
SIGNATURE = "This message is confidential. If it was not meant for you, please delete it and tell the sender."


def brute_force(texts, others):
    """Which pairs are near-identical, from sets of shingles."""

    def shingles(text):
        bare = re.sub(r"[^a-z0-9$£€+=<>]", "", text.lower()).encode()
        return {bare[start : start + 5] for start in range(len(bare) - 4)}

    sets = CountVectorizer(analyzer=shingles).fit_transform(texts + others)
    own, theirs = sets[: len(texts)], sets[len(texts) :]
    both = (own @ theirs.T).toarray()
    return 5 * both >= 4 * (np.asarray(own.sum(axis=1)) + np.asarray(theirs.sum(axis=1)).T - both)


def from_a_template(count, filler):
    rng = random.Random(0)
    return [f"Your order {rng.getrandbits(4 * filler):x} could not be delivered. {SIGNATURE}" for _ in range(count)]


@pytest.mark.parametrize(
    ("text", "other", "alike"),
    [
        ("Top-up failed!", "top up  FAILED", True),
        ("How can I unblock my PIN?", "Can I unblock my pin", True),
        ("How can I unblock my PIN?", "How can I change my PIN?", False),
        ("Error 404", "Error 500", False),
        ("ok", "OK.", True),
        ("ok", "no", False),
        ("???", "!!!", False),
        ("🙂", "😡", False),
        ("我的银行卡无法登录，请问应该怎么办？", "我的银行卡无法登录 请问应该怎么办呢", True),
        ("我的银行卡无法登录，请问应该怎么办？", "我的订单还没有发货，请问应该怎么办？", False),
        (MAIL + SIGNATURE, "Fwd: " + MAIL.replace("Monday", "Tuesday") + SIGNATURE, True),
        (MAIL + SIGNATURE, "Please close my account. " + SIGNATURE, False),
    ],
)
def test_what_counts_as_near_identical(text, other, alike):
    assert near_identical([text], ["something else", other]).tolist() == [1 if alike else -1]
    assert len(set(near_identical_groups([text, other]))) == (1 if alike else 2)


def test_the_threshold_is_exact():
    # Eight shingles, against ten and eleven that include them.
    assert near_identical(["abcdefghijklmn", "abcdefghijklmno"], ["abcdefghijkl"]).tolist() == [0, -1]


def test_empty_lists():
    assert near_identical(["a"], []).tolist() == [-1]
    assert near_identical([], ["a"]).size == near_identical_groups([]).size == 0


def test_every_known_case_in_banking77_is_found_and_no_other(public_data):
    test, train = (
        [row["text"] for row in csv.DictReader((public_data / "banking77" / name).read_text().splitlines())]
        for name in ("tickets.csv", "train.csv")
    )
    test = test[:1000]
    alike, found = brute_force(test, train), near_identical(test, train)
    assert alike.any(axis=1).sum() > 20
    assert np.array_equal(found >= 0, alike.any(axis=1))
    assert alike[found >= 0, found[found >= 0]].all()

    pool = test + [train[index] for index in np.flatnonzero(alike.any(axis=0))]
    groups, expected = near_identical_groups(pool), connected_components(brute_force(pool, pool))[1]
    assert np.array_equal(groups[:, None] == groups, expected[:, None] == expected)


def test_order_does_not_matter_even_where_pairs_are_borderline():
    texts = from_a_template(600, filler=10)
    mixed = random.Random(1).sample(texts, len(texts))
    groups = dict(zip(texts, near_identical_groups(texts), strict=True))
    assert 1 < len(set(groups.values())) < len(texts)
    assert groups == dict(zip(mixed, near_identical_groups(mixed), strict=True))

    def matches(own, theirs):
        return {text: theirs[i] for text, i in zip(own, near_identical(own, theirs), strict=True) if i >= 0}

    assert matches(texts[:300], texts[300:]) == matches(texts[299::-1], texts[:299:-1]) != {}


def test_a_template_costs_a_few_comparisons_a_text_and_hides_no_close_pair(monkeypatch):
    compared, jaccard = [], similar._jaccard
    monkeypatch.setattr(similar, "_jaccard", lambda pairs: compared.extend(pairs) or jaccard(pairs))
    texts = from_a_template(2000, filler=24)
    groups = near_identical_groups(texts + [f"Re: {text}" for text in texts[:50]])
    assert np.array_equal(groups[2000:], groups[:50])
    assert len(set(groups)) == 2000
    assert len(compared) < 10 * len(groups)
    assert len(set(near_identical_groups(from_a_template(2000, filler=4)))) == 1
