import csv
import io
from datetime import date

import pytest

from evaluation.actions.runs import request_run
from evaluation.actions.top_ups import download_unanswered, start_top_up
from evaluation.queries.unanswered import unanswered
from labeling.models import Exposure
from labeling.queries.populations import Population
from tests.support.inconclusive import answers, inconclusive, label_all, truth
from tests.support.scored import floor
from tests.support.team import table
from workspace.errors import Conflict, Forbidden, Invalid
from workspace.jobs.runner import wait_for
from workspace.models import AuditEvent


def drawn(new):
    return set(new.items.values_list("ticket__key", flat=True))


def keys(gold, split):
    return set(gold.tickets.filter(split=split).values_list("key", flat=True))


def topped_up(team, run, size, name="v2", **options):
    new = start_top_up(team.lead, run, size, 2)
    label_all(team)
    return new, team.freeze(name, **{"dev_share": 0} | options)


def complete(team, run, gold, rows):
    result = wait_for(request_run(team.lead, gold, run.plan, "test", table(rows), completes=run.candidate))
    return team.project.runs.get(number=result["run"]), result["notes"]


def test_a_top_up_goes_wholly_to_test_and_pushes_nothing_else_into_dev(team):
    run = inconclusive(team, 40, 20, wrong=(), dev_share=0.5)
    new = start_top_up(team.lead, run, 10, 2)
    label_all(team)
    team.settle({n: truth(n) for n in range(41, 61) if str(n) not in drawn(new)})

    gold = team.freeze("v2", dev_share=0.5)

    assert (new.kind, new.design["run"], new.size) == ("top-up", run.number, 10)
    assert drawn(new) | keys(run.gold_set, "test") <= keys(gold, "test")
    assert (gold.facts["dev"], gold.facts["test"]) == (25, 35)


def test_a_top_up_ticket_follows_its_group_into_dev(team):
    team.import_tickets([{"id": n, "text": f"Ticket {n}", "customer": n % 2} for n in range(1, 25)])
    team.settle({n: truth(n) for n in range(1, 21)})
    options = {"dev_share": 0.5, "split_by": "group", "group_column": "customer"}
    run = team.evaluate(team.freeze(**options), floor(0.97), answers(range(1, 21), ()))

    _, gold = topped_up(team, run, 4, **options)

    assert sorted(len({int(key) % 2 for key in keys(gold, split)}) for split in ("dev", "test")) == [1, 1]
    assert gold.facts["test"] == 12


def test_topping_up_a_fresh_test_does_not_bring_the_old_test_back(team):
    first = inconclusive(team, 10, 15, wrong=())
    team.settle({n: truth(n) for n in range(11, 21)})
    run = team.evaluate(team.freeze("v2", dev_share=0, fresh_test=True), floor(0.97), answers(range(11, 21)))

    _, gold = topped_up(team, run, 5, "v3")

    assert keys(gold, "test") == set(map(str, range(11, 26)))
    assert keys(gold, "test").isdisjoint(keys(first.gold_set, "test"))


def test_top_ups_keep_to_the_earlier_rounds_filter_and_its_chooser_stays_out(team):
    rows = [{"id": n, "text": f"Ticket {n}", "tier": "ab"[n % 2], "created": f"2024-01-{n:02}"} for n in range(1, 31)]
    team.import_tickets(rows)
    team.start_round(size=4, population=Population(last_day=date(2024, 1, 20), column="tier", value="a"))
    label_all(team)
    run = team.evaluate(team.freeze(dev_share=0), floor(0.97), answers(range(1, 31), ()))

    with pytest.raises(Conflict, match="only 6 unlabeled"):
        start_top_up(team.lead, run, 7, 2)
    first, gold = topped_up(team, run, 3)
    again = team.evaluate(gold, floor(0.97), answers(range(1, 31), ()))
    second = start_top_up(team.add("other-lead", "lead"), again, 3, 2)

    assert keys(run.gold_set, "test") | drawn(first) | drawn(second) == set(map(str, range(2, 21, 2)))
    assert set(Exposure.objects.filter(ticket__items__round=second).values_list("user", flat=True)) == {team.lead.pk}


def test_a_top_up_draws_no_repeat_and_nothing_older_than_a_test_split_by_date(team):
    days = {n: n for n in range(1, 11)} | {11: 2, 12: 9, 13: 9}
    texts = {n: f"Ticket {n}" for n in days} | {13: "ticket  9"}
    team.import_tickets([{"id": n, "text": texts[n], "created": f"2024-01-{day:02}"} for n, day in days.items()])
    team.settle({n: truth(n) for n in range(1, 11)})
    run = team.evaluate(team.freeze(dev_share=0.5, split_by="date"), floor(0.97), answers(range(1, 11), ()))

    new = start_top_up(team.lead, run, 1, 2)

    assert (drawn(new), new.design["population"]) == ({"12"}, 1)


def test_what_refuses_a_top_up(team):
    run = inconclusive(team)
    with pytest.raises(Forbidden):
        start_top_up(team.add("engineer", "engineer"), run, 5, 2)
    start_top_up(team.lead, run, 5, 2)
    with pytest.raises(Conflict, match="already topping up"):
        start_top_up(team.lead, run, 5, 2)
    with pytest.raises(Conflict, match="Only a run that was INCONCLUSIVE"):
        start_top_up(team.lead, team.evaluate(run.gold_set, floor(0.97), answers(range(1, 79), range(30))), 5, 2)
    team.freeze("v2")
    with pytest.raises(Conflict, match="newer gold set"):
        start_top_up(team.lead, run, 5, 2)


def test_hindsight_refuses_a_top_up(team):
    weaker = team.evaluate(inconclusive(team).gold_set, floor(0.96), answers(range(1, 79)))

    with pytest.raises(Conflict, match=r"cannot bring a PASS\. Hindsight"):
        start_top_up(team.lead, weaker, 5, 2)


def test_the_unanswered_tickets_leave_without_labels_or_formulas_and_count_as_seen(team):
    run = inconclusive(team, 20, 0)
    team.import_tickets([{"id": 21, "text": "=1+1 21"}, {"id": 24, "text": "Ticket 24"}])
    _, gold = topped_up(team, run, 2)
    engineer = team.add("engineer", "engineer")

    data = download_unanswered(engineer, run, gold).decode("utf-8-sig")

    assert list(csv.reader(io.StringIO(data))) == [
        ["id", "subject", "text"],
        ["21", "", "'=1+1 21"],
        ["24", "", "Ticket 24"],
    ]
    assert set(Exposure.objects.filter(user=engineer).values_list("ticket__key", flat=True)) == {"21", "24"}
    assert AuditEvent.objects.get(action="downloaded unanswered tickets").user == engineer
    assert team.project.gold_sets.get(name="v2").used_at
    with pytest.raises(Forbidden):
        download_unanswered(team.add("viewer", "viewer"), run, gold)


def test_the_missing_rows_complete_a_candidate_into_what_a_whole_file_would_be(team):
    run = inconclusive(team, 20, 3)
    _, gold = topped_up(team, run, 3)
    assert unanswered(run, gold).candidate == ["21", "22", "23"]

    again, notes = complete(team, run, gold, answers([23, 21, 22, 1], wrong=()))

    assert (again.attempt, again.scorecard["criteria"][0]["numerator"]) == (2, 22)
    assert "1 ticket whose stored predictions were kept" in notes[0]
    assert team.evaluate(gold, floor(0.97), answers(range(1, 24))) == again


@pytest.mark.parametrize(
    ("rows", "refusal", "row"),
    [
        (answers([21]), "no prediction for 1 ticket", None),
        ([*answers([21]), {"id": 22, "label": "nonsense"}], "1 bad row", 3),
        ([row | {"confidence": 1} for row in answers([21, 22])], "Give the same columns", None),
    ],
)
def test_rows_that_do_not_complete_the_candidate_are_refused(team, rows, refusal, row):
    run = inconclusive(team, 20, 2)
    _, gold = topped_up(team, run, 2)

    with pytest.raises(Invalid, match=refusal) as refused:
        complete(team, run, gold, rows)

    assert {problem.row for problem in refused.value.problems} <= {row}
    assert team.project.candidates.count() == 1
