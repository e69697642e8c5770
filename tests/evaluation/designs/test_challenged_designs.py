import pytest

from tests.support.challenges import challenge, correct
from tests.support.designed import NO_WORSE, begin, erring, import_pool, label_all, run_on, store
from tests.support.scored import read, table_rows


def test_a_corrected_comparison_set_keeps_its_weights(team):
    pool = range(1, 101)
    import_pool(team, pool)
    new, old = store(team, erring(pool, {1, 2}), "new"), store(team, erring(pool, set(range(3, 13))), "old")
    begin(team, "comparison", 50, new, old)
    label_all(team)
    before = team.freeze()
    assert "Judge the comparison" in read(team, team.lead, "overview")
    team.a, team.b = team.add("agent-c"), team.add("agent-d")
    round = challenge(team, run_on(team, before, NO_WORSE, new, old), controls=3)
    label_all(team)

    gold, _ = correct(team, round)

    assert gold.facts["design"] == before.facts["design"]
    assert gold.runs.get().scorecard["criteria"][0]["value"] == pytest.approx((10 - 2) / 100)
    row = table_rows(read(team, team.lead, "history", 2), "data-run")["2"]
    assert "against old" in row
    assert "%" not in row  # Tickets on which two candidates differ tell nothing of either one's accuracy.
