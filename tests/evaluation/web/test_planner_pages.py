import re
from unittest.mock import Mock
from uuid import uuid4

from django.core.cache.backends.locmem import LocMemCache
from django.core.files.uploadedfile import SimpleUploadedFile

from evaluation.actions.plans import lock_plan
from evaluation.plan import Plan
from evaluation.planning import needs
from evaluation.queries import forecast
from labeling.card import Card
from tests.support.inconclusive import answers, inconclusive, truth
from tests.support.scored import floor, read, table_rows, words
from tests.support.team import CARD, table
from workspace.jobs.runner import wait_for

RECALL = {"criteria": [{"metric": "recall", "label": "outage", "at_least": 0.97}]}


def lock(team, plan):
    return lock_plan(team.lead, team.project, Plan.from_data(plan), Card.from_data(CARD))


def post(team, page, **data):
    return team.client(team.lead).post(team.url(page, 1), data).text


def field(html, name):
    return re.search(rf'name="{name}" value="([^"]*)"', html)[1]


def advice(team, user, number=1):
    html = read(team, user, "scorecard", number)
    return words(re.search(r'<section id="advice".*?</section>', html, re.DOTALL)[0])


def test_the_planner_takes_prevalence_from_imported_labels_and_the_rest_from_the_form(team):
    team.import_tickets(40)
    team.settle({n: "security" if n == 1 else truth(n) for n in range(1, 41)})
    lock(team, RECALL)

    usual = read(team, team.lead, "planner", 1)
    changed = post(team, "planner", share_0=10, dev_percent=50, overlap=3, seconds=12)

    assert (field(usual, "value_0"), field(usual, "share_0")) == ("99", "25")
    assert "the most 1,912 so that 478 count" in table_rows(usual, "data-criterion")["0"]
    assert re.search(r"Test tickets\s*4,780.*Tickets in all\s*9,560.*Agent hours\s*95\.6", words(changed))
    assert "9,520 tickets to label" in words(changed)
    assert "has only 0 unlabeled tickets" in words(changed)


def test_the_planner_says_whether_the_unlabeled_tickets_are_enough(team):
    team.import_tickets(500)
    lock(team, RECALL)

    assert "Set up this round" in post(team, "planner", share_0=100, dev_percent=0)  # It takes 478.
    assert "has only 500 unlabeled tickets" in words(post(team, "planner", share_0=50, dev_percent=0))


def test_the_planner_simulates_again_only_when_an_assumption_changes(team, monkeypatch):
    simulated = Mock(side_effect=[111, 222, 333])
    monkeypatch.setattr(needs, "simulated_need", simulated)
    monkeypatch.setattr(forecast, "cache", LocMemCache(uuid4().hex, {}))
    team.import_tickets(40)
    lock(team, {"criteria": [{"metric": "macro_f1", "at_least": 0.8}]})

    def tickets(**assumed):
        return re.search(r"Test tickets\s*(\d+)", words(post(team, "planner", **assumed)))[1]

    assert [tickets(value_0=value) for value in (90, 95, 90)] == ["111", "222", "111"]
    team.settle({n: truth(n) for n in range(1, 41)})
    assert tickets(value_0=90) == "333"


def test_the_planner_starts_from_dev_results_and_the_measured_pace(team):
    team.import_tickets(41)
    team.settle({n: truth(n) for n in range(1, 41)})
    gold = team.freeze(dev_share=0.5)
    dev = [int(key) for key in gold.tickets.filter(split="dev").values_list("key", flat=True)]
    team.evaluate(gold, floor(0.7), answers(dev, wrong=dev[:3]), "dev")
    team.start_round(overlap=3)
    team.submit(team.a, team.leases(team.a)[0], "billing", seconds=17)

    html = read(team, team.lead, "planner", 1)

    assert [field(html, name) for name in ("value_0", "seconds", "overlap", "dev_percent")] == ["85", "17", "3", "50"]
    assert "Dev run 1" in html


def test_every_kind_of_criterion_is_planned_before_any_ticket_exists(team):
    criteria = [
        {"metric": "cost", "at_most": 1.5},
        {"metric": "macro_f1", "at_least": 0.8, "exclude": ["security"]},
        {"metric": "abstention_rate", "at_least": 0.05, "at_most": 0.3},
        {"metric": "f1", "label": "outage", "at_least": 0.8, "slice": "channel=chat"},
        {"metric": "out_of_scope_recall", "at_least": 0.5},
        {"metric": "latency_p95", "at_most": 800},
        {"metric": "errors", "truth": "security", "at_most": 0},
    ]
    lock(team, {"costs": {"abstain": 2, "wrong": 8}, "criteria": criteria})

    rows = table_rows(post(team, "planner", value_5=100), "data-criterion")

    assert len(rows) == 7
    assert not [row for row in rows.values() if "Out of reach" in row]
    assert rows["5"].endswith(" 72")


def test_a_bad_assumption_is_pointed_out_and_nothing_is_computed(team):
    lock(team, RECALL)

    html = post(team, "planner", value_0=140, share_0="many")

    assert "less than or equal to 100" in html
    assert "Enter a number" in html
    assert "Agent hours" not in html


def test_starting_a_round_offers_the_planner_and_takes_its_size(team):
    team.import_tickets(5)
    lock(team, RECALL)

    html = read(team, team.lead, "new_round", size=4)

    assert team.url("planner", 1) in html
    assert field(html, "size") == "4"


def test_after_77_of_78_it_allows_for_the_second_attempt(team):
    inconclusive(team)

    assert "485 more test tickets" in words(post(team, "top_up", value_0=99))
    assert "if it is truly 98.72%" in advice(team, team.lead)
    assert "Too few unlabeled tickets remain: 20" in advice(team, team.lead)
    assert "Start the top-up" not in advice(team, team.lead)
    assert "Make a smaller claim" in advice(team, team.lead)


def test_it_says_when_the_figure_is_on_the_wrong_side_or_a_caveat_is_the_cause(team):
    run = inconclusive(team, wrong=(1, 2, 3))
    team.evaluate(run.gold_set, floor(0.8), answers(range(1, 79)))

    assert "unlikely to bring a PASS" in advice(team, team.lead)
    assert "Accuracy at 96.15%. The figure is not inside the target" in advice(team, team.lead)
    assert "More tickets cannot bring a PASS Hindsight" in advice(team, team.lead, 2)


def test_an_engineer_gets_the_number_unless_it_rests_on_withheld_counts(team):
    run = inconclusive(team, 24, plan=floor(0.9), wrong=())
    engineer = team.add("engineer", "engineer")

    number = re.match(r"[\d,]+ more test tickets", advice(team, team.lead))[0]
    assert advice(team, engineer).startswith(number)
    assert "unlabeled" not in advice(team, engineer)

    team.evaluate(run.gold_set, {"criteria": floor(0.9)["criteria"] + RECALL["criteria"]}, answers(range(1, 25), ()))

    assert "25% of tickets count" in advice(team, team.lead, 2)
    assert advice(team, engineer, 2).startswith("A lead can see")
    assert "Outage" not in advice(team, engineer, 2)


def test_an_engineer_gets_no_simulation_of_a_confusion_matrix_with_withheld_cells(team):
    plan = {"costs": {"abstain": 2, "wrong": 8}, "criteria": [{"metric": "cost", "at_most": 0.8}]}
    inconclusive(team, 24, plan=plan)

    assert "Cost per ticket needs" in advice(team, team.lead)
    assert "Cost per ticket" not in advice(team, team.add("engineer", "engineer"))


def test_the_freeze_form_starts_from_the_version_before_but_leaves_nothing_out(team):
    inconclusive(team, dev_share=0.2, keep_duplicates=True, agreed_only=True, fresh_test=True)

    html = read(team, team.lead, "freeze")

    assert field(html, "dev_percent") == "20"
    assert re.findall(r'name="(\w+)"[^>]* checked', html) == ["keep_duplicates"]


def test_a_candidate_runs_again_as_stored_or_from_a_whole_new_file(team):
    gold = inconclusive(team, 20, 2).gold_set
    team.evaluate(gold, floor(0.97), answers(range(1, 23)))
    team.settle({n: truth(n) for n in (21, 22)})
    team.freeze("v2", dev_share=0)
    client = team.client(team.add("engineer", "engineer"))

    def hits(number, **data):
        client.post(team.url("run_again", number), data)
        result = wait_for(team.project.jobs.latest("pk"))
        return team.project.runs.get(number=result["run"]).scorecard["criteria"][0]["numerator"]

    name, stream = table(answers(range(1, 23), wrong=()))
    assert "missing for 2 tickets" in read(team, team.lead, "run_again", 1)
    assert "No prediction is missing" in read(team, team.lead, "run_again", 2)
    assert hits(2) == 21
    assert hits(1, holds="all", file=SimpleUploadedFile(name, stream.read())) == 22


def test_running_again_completes_the_incumbent_and_asks_for_the_files_that_the_run_had(team):
    gold = inconclusive(team, 20, 2).gold_set
    plan = {"criteria": [{"metric": "accuracy", "change": True, "at_least": -0.01}]}
    files = {"training": [{"text": "Ticket 2"}, {"text": "Ticket 22"}], "recent": answers(range(100, 160))}
    team.evaluate(gold, plan, answers(range(1, 21)), against=answers(range(1, 21), wrong=(2, 3)), **files)
    team.evaluate(gold, plan, answers(range(1, 23), wrong=()), against=answers(range(1, 23), wrong=(22,)))
    team.settle({n: truth(n) for n in (21, 22)})
    team.freeze("v2", dev_share=0)

    def again(number, **tables):
        uploads = {name: SimpleUploadedFile(f"{name}.csv", table(rows)[1].read()) for name, rows in tables.items()}
        team.client(team.lead).post(team.url("run_again", number), uploads | {"holds": "rest"})
        return team.project.runs.get(number=wait_for(team.project.jobs.latest("pk"))["run"]).scorecard

    asked = re.findall(r'type="file" name="(\w+)"( required)?', read(team, team.lead, "run_again", 2))
    assert asked == [("file", " required"), ("against", " required"), ("training", " required"), ("recent", "")]
    found = again(2, file=answers([21, 22]), against=answers([21, 22], wrong=(21,)), **files)
    assert (found["questions"][0]["comparison"]["fixed"], found["incumbent"]["name"]) == (3, "against")
    assert (found["training"]["identical"], found["drift"]["tickets"]) == (2, 60)
    assert again(3)["questions"][0]["comparison"]["fixed"] == 1


def test_a_scorecard_works_out_its_advice_once_for_each_role_and_attempt(team, monkeypatch):
    run = inconclusive(team)
    planned, need = [], forecast.need
    monkeypatch.setattr(forecast, "need", lambda *given: planned.append(given) or need(*given))

    first = advice(team, team.lead)
    assert (advice(team, team.lead), len(planned)) == (first, 1)

    team.evaluate(run.gold_set, floor(0.97), answers(range(1, 79), wrong=(2,)))
    assert advice(team, team.lead).split()[0] != first.split()[0]
