"""What a design needs beside a random sample, from dev results."""

import numpy as np
import pytest

from benchmarks import label_savings
from evaluation.designs.choice import Choice
from evaluation.plan import Plan
from evaluation.queries.design_previews import preview_design
from evaluation.queries.proposals import propose
from tests.support.designed import erring, import_pool, store, truth
from tests.support.scored import floor, words

POOL, LABELED = range(1, 3001), range(1, 401)
# A tenth are doubtful, and wrong on every other one.
DOUBTFUL, WRONG = set(POOL[::10]), set(POOL[::20])


def with_dev(team, labels):
    import_pool(team, POOL)
    team.settle({key: labels(key) for key in LABELED})
    return team.freeze("first", dev_share=0.9)


def previewed(team, plan, by, *candidates, **choice):
    proposal = propose(team.project, Choice(by, **choice), *[*candidates, None][:2])
    return preview_design(proposal, plan and Plan.from_data(plan))


def test_it_recommends_the_design_that_needs_fewer_and_reads_no_test_label(team):
    gold = with_dev(team, truth)
    model = store(team, erring(POOL, WRONG), confidence=lambda key: 0.5 if key in DOUBTFUL else 0.99)
    found = previewed(team, floor(0.92), "confidence", model)
    assert found["recommended"] == "design"
    # By the normal approximation, 0.92 at a true 0.95 takes 567 tickets at random.
    assert 480 < found["random"] < 720
    assert found["size"] == found["designed"] < found["random"] / 1.2

    gold.tickets.filter(split="test").update(labels={"queue": "security"})
    assert previewed(team, floor(0.92), "confidence", model) == found
    assert previewed(team, floor(0.99), "confidence", model)["advice"] == "No sample is likely to bring a PASS"

    page = team.client(team.lead).post(team.url("new_design") + "?by=confidence", {"candidate": model.pk})
    assert "A forecast needs a plan." in words(page.text)


def test_oversampling_loses_on_recall_where_misses_hide_in_the_large_stratum_and_wins_on_precision(team):
    def labels(key):
        return "security" if key % 10 == 0 else truth(key)

    with_dev(team, labels)
    model = store(team, {key: "billing" if key % 100 == 0 else labels(key) for key in POOL})

    def recommended(metric, at_least):
        plan = {"criteria": [{"metric": metric, "label": "security", "at_least": at_least}]}
        return previewed(team, plan, "label", model, oversample=("security",), factor=8)["recommended"]

    assert (recommended("recall", 0.7), recommended("precision", 0.9)) == ("random", "design")


def test_a_comparison_saves_about_as_many_times_as_the_two_agree(team):
    with_dev(team, truth)
    found = previewed(
        team, None, "comparison", store(team, erring(POOL, POOL[::60])), store(team, erring(POOL, POOL[1::30]), "old")
    )
    assert found["strata"][0]["share"] == pytest.approx(0.05, abs=0.002)
    assert 14 < found["random"] / found["designed"] < 26


def test_the_benchmark_finds_the_savings_on_banking77(public_data):
    card, labels, chars, words_model = label_savings.load(public_data / "banking77", "chars", "words")
    found = label_savings.comparison_saving(card, labels, chars, words_model, 400, np.random.default_rng(0))
    assert found["ratio"] > 10
    assert found["false_pass"] < 0.05
    assert label_savings.by_confidence(chars).populations.tolist() == [308, 462, 770, 1540]
