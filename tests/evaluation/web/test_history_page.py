from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.challenges import B, O, S, challenge, correct, judge, scored
from tests.support.scored import floor, frozen, predicted, read, table_rows, words
from workspace.jobs.runner import wait_for


def test_candidates_stand_side_by_side_on_one_version_only(team):
    run = scored(team, [B] * 19 + [S], [B] * 19 + [S])
    team.evaluate(run.gold_set, floor(0.5), predicted([B] * 2 + [O] * 18))
    team.settle({1: S})
    team.evaluate(team.freeze("v2", dev_share=0), floor(0.5), predicted([B] * 20))

    rows = table_rows(read(team, team.add("viewer", "viewer"), "history", 1), "data-run")

    assert list(rows) == ["1", "2"]
    assert "attempt 1 PASS 1 of 1 100.0% 83.2% to 100.0%" in rows["1"]
    assert "attempt 2 FAIL 0 of 1 Not met: Accuracy 10.0%" in rows["2"]


def test_old_stands_beside_new_and_a_changed_verdict_is_flagged(team):
    run = scored(team, [S] + [B] * 19, [O] + [B] * 19)
    team.evaluate(run.gold_set, floor(0.5), predicted([O] * 20))
    round = challenge(team, run, whole=True)
    judge(team, [S] * 18 + [B] * 2)
    correct(team, round)

    page = read(team, team.lead, "history", 2)

    rows = table_rows(page, "data-rescored")
    assert "PASS on v1 95.0%" in rows["3"]
    assert "FAIL Changed 10.0%" in rows["3"]
    assert "Changed" not in rows["4"]
    assert "1 verdict changed" in words(page)
    assert "labels of v2: now FAIL" in words(read(team, team.lead, "scorecard", 1))


def test_figures_of_a_handful_of_test_tickets_are_for_leads(team):
    scored(team, [B] * 8, [B] * 5 + [O] * 3)

    assert "62.5%" in read(team, team.lead, "history", 1)
    assert "62.5%" not in read(team, team.add("engineer", "engineer"), "history", 1)


def test_a_lead_rescores_on_a_version_that_was_frozen_by_hand(team):
    scored(team, [B] * 20, [B] * 20)
    team.settle({1: S})
    team.freeze("v2", dev_share=0)

    assert "<button>Rescore" in read(team, team.lead, "history", 2)
    assert "<button>Rescore" not in read(team, team.add("viewer", "viewer"), "history", 2)
    assert team.client(team.lead).post(team.url("rescore", 2)).status_code == 302
    wait_for(team.project.jobs.latest("pk"))

    page = read(team, team.lead, "history", 2)
    assert "<button>Rescore" not in page
    assert "INCONCLUSIVE 1 of 1 Hindsight" in table_rows(page, "data-run")["2"]


def test_more_candidates_take_no_more_queries(team):
    gold, counts = frozen(team, [B] * 12), []
    for wrong in range(3):
        team.evaluate(gold, floor(0.5), predicted([O] * wrong + [B] * (12 - wrong)))
        client = team.client(team.add(f"viewer-{wrong}", "viewer"))
        with CaptureQueriesContext(connection) as queries:
            client.get(team.url("history", 1))
        counts.append(len(queries))

    assert counts[0] == counts[-1] > 0
