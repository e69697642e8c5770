"""The version that a challenge yields, and the verdicts on it."""

import pytest

from evaluation.actions.attachments import Attachments
from evaluation.actions.rescoring import request_rescoring
from evaluation.actions.runs import request_run
from evaluation.queries.side_by_side import history_rows, runs_on, with_earlier
from labeling.actions.rounds import close_round
from labeling.queries.challenges import challenge_report
from labeling.queries.gold_sets import verified_rows
from labeling.queries.gold_versions import difference
from tests.support.challenges import B, O, S, challenge, correct, judge, scored
from tests.support.erasing import erase
from tests.support.scored import floor, frozen, predicted
from workspace.errors import Conflict
from workspace.jobs.runner import wait_for
from workspace.models import Role

# Exact 95% intervals: 18 of 24 reach down to 0.533, and 24 of 24 to 0.858.
GOLD = [B] * 18 + [S] * 6
ANSWERS = [B] * 18 + [O] * 6
FLOOR = 0.8


def only_run(gold):
    return gold.runs.get()


def test_the_new_version_has_the_same_tickets_and_splits_with_the_reviewed_labels(team):
    before = frozen(team, [B] * 10, dev_share=0.3)
    test = sorted(map(int, before.tickets.filter(split="test").values_list("key", flat=True)))
    answers = [O if n == test[0] else B for n in range(1, 11)]
    round = challenge(team, team.evaluate(before, floor(0.5), predicted(answers)), controls=2)
    judge(team, answers)
    team.import_tickets([{"id": 11, "text": "Ticket 11"}])
    team.settle({11: S})

    gold, _ = correct(team, round)

    changes = {name: [int(each.key) for each in rows] for name, rows in difference(before, gold).items()}
    assert changes == {"added": [], "removed": [], "moved": [], "relabeled": [test[0]]}
    assert len(list(verified_rows(gold))) == len(list(verified_rows(before))) == 10
    assert gold.facts["sources"] == {"human": 7, "agreed": 3}
    assert gold.facts["labels"]["queue"][O] == {"test": 1, "dev": 0}


def test_a_set_that_was_tampered_with_is_not_given_a_new_digest(team):
    run = scored(team, [B] * 4, [O, B, B, B])
    round = challenge(team, run, controls=1)
    judge(team, [O, B, B, B])
    run.gold_set.tickets.update(labels={"queue": S})

    with pytest.raises(Conflict, match="no longer matches its digest"):
        correct(team, round)
    assert team.project.gold_sets.count() == 1


def test_corrections_from_part_of_the_test_give_no_pass_until_the_rest_is_reviewed(team):
    run = scored(team, GOLD, ANSWERS, FLOOR)
    round = challenge(team, run, controls=4)
    judge(team, ANSWERS)

    part = only_run(correct(team, round)[0])

    assert [each["verdict"] for each in part.scorecard["criteria"]] == ["PASS"]
    assert part.verdict == "INCONCLUSIVE"
    assert "the other 14 test tickets" in part.scorecard["reason"]
    assert team.evaluate(team.freeze("by hand", dev_share=0), floor(FLOOR), predicted(ANSWERS)).verdict != "PASS"

    rest = challenge(team, run, whole=True)
    judge(team, ANSWERS)
    gold, result = correct(team, rest, "v3")

    assert rest.size == 14
    assert (only_run(gold).verdict, only_run(gold).scorecard["caveats"], result["changed"]) == ("PASS", [], 1)
    assert set(team.project.runs.values_list("attempt", flat=True)) == {1}


def test_a_pass_that_owes_nothing_to_the_corrections_stands(team):
    round = challenge(team, scored(team, GOLD, ANSWERS, 0.5), controls=1)
    judge(team, ANSWERS)

    gold, result = correct(team, round)

    assert (only_run(gold).verdict, result["changed"]) == ("PASS", 0)


def test_overturned_controls_take_a_pass_away(team):
    run = scored(team, GOLD, ANSWERS, 0.5)
    round = challenge(team, run, controls=6)
    judge(team, [S] * 24)

    gold, result = correct(team, round)

    assert (run.verdict, only_run(gold).verdict, result["changed"]) == ("PASS", "INCONCLUSIVE", 1)
    assert only_run(gold).scorecard["criteria"][0]["numerator"] == 12


def test_closing_a_whole_review_early_does_not_make_it_whole(team):
    round = challenge(team, scored(team, GOLD, ANSWERS, FLOOR), whole=True)
    round.items.filter(ticket__key="1").update(free=0)  # Nobody reaches it in time.
    judge(team, ANSWERS)
    close_round(team.lead, team.project, round.number)

    assert only_run(correct(team, round)[0]).verdict == "INCONCLUSIVE"


def test_a_lead_who_sides_with_the_candidate_in_disputes_gives_no_pass(team):
    round = challenge(team, scored(team, GOLD, ANSWERS, FLOOR), whole=True)
    judge(team, ANSWERS, team.a)
    judge(team, GOLD, team.b)
    for key in range(19, 25):
        team.decide(key, O)

    run = only_run(correct(team, round)[0])

    assert (run.scorecard["criteria"][0]["value"], run.verdict) == (1, "INCONCLUSIVE")
    assert "that a lead chose" in run.scorecard["reason"]


@pytest.mark.parametrize("how", ["deciding", "importing"])
def test_a_lead_who_puts_overturned_controls_back_keeps_no_pass(team, how):
    round = challenge(team, scored(team, GOLD, ANSWERS, 0.5), whole=True)
    judge(team, [S] * 6 + GOLD[6:])
    if how == "importing":
        team.settle(dict.fromkeys(range(1, 7), B))
    for key in range(1, 7) if how == "deciding" else ():
        team.decide(key, B, note="It was right before.")

    run = only_run(correct(team, round)[0])

    assert (run.scorecard["criteria"][0]["numerator"], run.verdict) == (18, "INCONCLUSIVE")


def test_every_earlier_candidate_is_rescored_once_and_keeps_its_attempt(team):
    first = scored(team, GOLD, ANSWERS)
    team.evaluate(first.gold_set, floor(0.5), predicted(GOLD))
    round = challenge(team, first, whole=True)
    judge(team, ANSWERS)

    gold, result = correct(team, round)

    found = [(run.attempt, run.scorecard["criteria"][0]["numerator"]) for run in gold.runs.order_by("number")]
    assert (found, result["rescored"]) == ([(1, 24), (2, 18)], 2)
    assert wait_for(request_rescoring(team.lead, gold))["rescored"] == 0
    assert team.evaluate(gold, floor(0.5), predicted([S] * 24)).attempt == 3


def test_a_comparison_is_rescored_against_its_incumbent(team):
    old = scored(team, GOLD, GOLD)
    new = team.evaluate(old.gold_set, floor(0.5), predicted(ANSWERS))
    against = Attachments(against=old.candidate)
    wait_for(request_run(team.lead, old.gold_set, old.plan, "test", new.candidate, attached=against))
    round = challenge(team, new, whole=True)
    judge(team, ANSWERS)

    gold, _ = correct(team, round)

    rows = history_rows(gold, with_earlier(runs_on(gold, "test")), "queue", Role.LEAD)
    assert [(row["before"]["run"], row["incumbent"]) for row in rows] == [(1, None), (2, None), (3, "file")]


def test_erased_tickets_stay_in_the_new_version_and_hold_up_no_review(team):
    run = scored(team, GOLD, ANSWERS, FLOOR)
    erase(team, "1")
    round = challenge(team, run, whole=True)
    erase(team, "2")
    judge(team, ANSWERS)

    gold, _ = correct(team, round)

    assert challenge_report(round)["unreviewed"] == 0
    assert [row.text for row in verified_rows(gold)].count("") == 2
    assert only_run(gold).verdict == "PASS"


@pytest.mark.parametrize(("answered", "cause"), [(4, "prediction"), (5, "new attempt")])
def test_a_version_with_more_tickets_is_not_rescored(team, answered, cause):
    scored(team, [B] * 4, [B] * answered)
    gold = frozen(team, [B] * 5, "v2")

    result = wait_for(request_rescoring(team.lead, gold))

    assert (result["rescored"], result["skipped"], gold.runs.count()) == (0, 1, 0)
    assert cause in result["notes"][0]


def test_corrected_dev_labels_rescore_dev_runs_too(team):
    before = frozen(team, [B] * 10, dev_share=0.5)
    team.evaluate(before, floor(0.5), predicted([O] * 10))
    round = challenge(team, team.evaluate(before, floor(0.5), predicted([O] * 10), "dev"), whole=True)
    judge(team, [O] * 10)

    gold, _ = correct(team, round)

    assert {run.split: run.scorecard["criteria"][0]["value"] for run in gold.runs.all()} == {"dev": 1, "test": 0}


def test_a_rescored_run_keeps_its_leaks_and_its_drift_at_no_further_attempt(team):
    files = {"against": predicted(GOLD), "training": [{"text": "Ticket 1"}], "recent": predicted([O] * 50)}
    run = team.evaluate(frozen(team, GOLD), floor(0.3, drift={}, check_leakage=True), predicted(ANSWERS), **files)
    round = challenge(team, run, whole=True)
    judge(team, ANSWERS)

    again = only_run(correct(team, round)[0])

    assert (again.scorecard["leakage"]["leaked"], again.scorecard["confidence_level"]) == (1, 0.95)
    assert "drifted from the gold set in the label mix" in again.scorecard["reason"]
