"""Labeling only where two candidates differ."""

import pytest
from scipy.stats import beta

from evaluation.actions.designs import judge_comparison
from evaluation.actions.top_ups import start_top_up
from evaluation.queries.designs import find_design
from tests.support.designed import NO_WORSE, begin, drawn, erring, import_pool, in_test, label_all, run_on, store
from tests.support.scored import floor, read, words
from workspace.errors import Conflict, Invalid
from workspace.jobs.runner import wait_for

POOL = range(1, 401)
# The new model mends 30 of the old one's errors and makes 2 of its own. Both are wrong on 20 more.
SHARED, MENDED, BROKEN = set(range(1, 21)), set(range(21, 51)), {51, 52}


@pytest.fixture
def models(team):
    import_pool(team, POOL)
    return store(team, erring(POOL, SHARED | BROKEN), "new"), store(team, erring(POOL, SHARED | MENDED), "old")


def compared(team, models, size, **options):
    begin(team, "comparison", size, *models, **options)
    label_all(team)
    return team.freeze(f"v{team.project.gold_sets.count() + 1}")


def judged(team):
    result = wait_for(judge_comparison(team.lead, find_design(team.project, 1)))
    return team.project.runs.get(number=result["run"])


def test_labels_on_the_tickets_that_differ_give_the_change_on_all_tickets(team, models):
    gold = compared(team, models, 100)
    assert in_test(gold) == MENDED | BROKEN
    assert [(each["population"], each["test"]) for each in gold.facts["design"]["strata"]] == [(32, 32), (368, 0)]

    run = judged(team)
    (found,) = run.scorecard["criteria"]
    assert (run.verdict, found["value"]) == ("PASS", pytest.approx((30 - 2) / 400))
    # What labeling all 400 would give: 0.070, with a standard error of 0.0137.
    assert (found["low"], found["high"]) == pytest.approx((0.043, 0.100), abs=0.004)
    for user in (team.lead, team.add("viewer", "viewer")):
        page = words(read(team, user, "scorecard", run.number))
        assert "The two differ on 8.0% of 400 tickets" in page
        assert "Answered accuracy" not in page
    assert "differ on 8.0%" in str(team.sign(run).content)


def test_it_refuses_other_criteria_thresholds_and_candidates(team, models):
    gold, (new, old) = compared(team, models, 12), models
    change = NO_WORSE["criteria"][0]
    for plan in (
        floor(0.5),
        {"criteria": [change, {"metric": "coverage", "at_least": 0.1}]},
        {"criteria": [change | {"metric": "macro_f1"}]},
        {"criteria": [change | {"slice": "channel=mail"}]},
        {"criteria": [change | {"relative": True}]},
        NO_WORSE | {"threshold": 0.5},
        NO_WORSE | {"deadline_ms": 100},
    ):
        with pytest.raises(Invalid, match="answers that comparison only"):
            run_on(team, gold, plan, new, old)
    # It gives the same answers on every labeled ticket, and is far worse on the others.
    lookalike = store(team, erring(POOL, SHARED | BROKEN | set(range(100, 300))), "lookalike")
    for pair in ((lookalike, old), (new, lookalike), (old, new)):
        with pytest.raises(Invalid, match="answers that comparison only"):
            run_on(team, gold, NO_WORSE, *pair)
    assert not team.project.runs.exists()


def test_under_a_threshold_tickets_differ_by_what_is_delivered(team):
    import_pool(team, range(1, 41))
    right = erring(range(1, 41), ())
    new = store(team, right, "new", confidence=lambda key: 0.9)
    old = store(team, right, "old", confidence=lambda key: 0.5 if key <= 12 else 0.9)
    with pytest.raises(Conflict, match="same answer on every ticket"):
        begin(team, "comparison", 20, new, old)
    assert in_test(compared(team, (new, old), 20, threshold=0.8)) == set(range(1, 13))
    assert judged(team).scorecard["criteria"][0]["value"] == pytest.approx(12 / 40)


def test_a_top_up_draws_more_tickets_that_differ(team):
    import_pool(team, POOL)
    models = store(team, erring(POOL, range(1, 21)), "new"), store(team, erring(POOL, range(21, 81)), "old")
    first = in_test(compared(team, models, 10, seed=2))
    run = judged(team)
    assert run.verdict == "INCONCLUSIVE"
    assert "The round continues design 1" in words(read(team, team.lead, "scorecard", run.number))
    with pytest.raises(Conflict, match="only 70 unlabeled"):
        start_top_up(team.lead, run, 71, 2)

    more = set(drawn(start_top_up(team.lead, run, 30, 2)))
    assert len(more) == 30
    assert more <= set(range(1, 81)) - first
    label_all(team)
    assert in_test(team.freeze("v2")) == first | more
    again = judged(team)
    assert (again.attempt, again.verdict, again.scorecard["caveats"]) == (2, "PASS", [])


def test_a_second_comparison_reuses_labels_and_cannot_loosen_the_margin_unnoticed(team, models):
    compared(team, models, 100)
    judged(team)
    second = begin(team, "comparison", 100, *models, margin=0.05)
    assert (second.size, second.design["reused"]) == (0, 32)
    looser = {"criteria": [NO_WORSE["criteria"][0] | {"at_least": -0.05}]}
    run = run_on(team, team.freeze("v2"), looser, *models)
    assert run.verdict == "INCONCLUSIVE"
    assert "was weakened" in run.scorecard["caveats"][0]


def test_a_random_round_afterwards_still_holds_its_share_of_the_hard_tickets(team):
    """Drawn from what is left, it would find a flawless model where a fifth of the answers are wrong."""
    keys = range(1, 61)
    import_pool(team, keys)
    models = store(team, erring(keys, range(1, 13)), "new"), store(team, erring(keys, ()), "old")
    compared(team, models, 12)
    judged(team)

    everything = team.start_round()
    assert (everything.size, everything.design["reused"]) == (48, 12)
    label_all(team)
    run = run_on(team, team.freeze("v2", dev_share=0.25), floor(0.5), models[0])
    (found,) = run.scorecard["criteria"]
    assert (found["numerator"], found["denominator"], run.scorecard["design"]) == (36, 45, None)
    assert (run.attempt, run.scorecard["caveats"]) == (2, [])
    assert run.scorecard["risk"].startswith("This is attempt 2")
    assert found["low"] == pytest.approx(beta.ppf(0.0125, 36, 10))
