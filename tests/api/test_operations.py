"""Paging, and the operations that the main job passes by."""

import pytest

from labeling.card import Card
from tests.support.api import Api, upload
from tests.support.scored import floor, frozen, predicted
from tests.support.team import CARD


def pages(api, address, key, **query):
    after = 0
    while after is not None:
        page = api.get(address, after=after, **query)
        after = page["next"]
        yield [row[key] for row in page["results"]]


def test_a_list_comes_newest_first_and_a_new_row_does_not_shift_its_pages(team):
    lead = Api(team.lead)
    for tenths in range(1, 5):
        lead.post("plans/", floor(tenths / 10))
    listed = pages(lead, "plans/", "number", limit=2)

    assert next(listed) == [4, 3]
    lead.post("plans/", floor(0.9))
    assert list(listed) == [[2, 1]]


@pytest.mark.parametrize("address", ["tickets/", "runs/1/tickets/"])
def test_tickets_come_once_each_in_their_order(team, address):
    team.evaluate(frozen(team, ["billing"] * 5), floor(0.5), predicted(["billing"] * 5))

    assert list(pages(Api(team.lead), address, "id", limit=2)) == [["1", "2"], ["3", "4"], ["5"]]


def test_a_card_in_yaml_means_what_it_does_in_a_file(team):
    lead = Api(team.lead)
    lead.post("/projects/", {"name": "Other"})
    card = "task: Decide.\nquestions:\n- key: spam\n  labels: [yes, no, 010]\n"

    lead.client.post(lead.url("/projects/other/card/"), card, "application/yaml")

    (question,) = lead.get("/projects/other/card/")["card"]["questions"]
    assert [label["key"] for label in question["labels"]] == ["yes", "no", "010"]


def test_a_card_and_a_plan_that_were_read_can_be_sent_back(team):
    lead = Api(team.lead)
    plan = lead.post("plans/", floor(0.5, costs={"abstain": 1, "wrong": 5}))["plan"]

    assert lead.post("plans/", plan)["number"] == 1
    assert lead.post("card/", lead.get("card/")["card"] | {"task": "Sort."})["version"] == 2
    assert Card.from_data(lead.get("card/1/")["card"]) == Card.from_data(CARD)


def test_a_round_is_paused_resumed_and_closed(team):
    team.import_tickets(4)
    lead, agent = Api(team.lead), Api(team.a)
    lead.post("rounds/", {"size": 3})

    assert (lead.post("rounds/1/pause/")["paused"], agent.post("assignments/")["work"]) == (True, "paused")
    assert (lead.post("rounds/1/resume/")["paused"], agent.post("assignments/")["work"]) == (False, "open")
    assert lead.post("rounds/1/close/")["closed_at"]
    assert agent.post("assignments/")["work"] == "finished"


def test_a_column_that_is_shown_reaches_the_labelers(team):
    team.import_tickets([{"id": 1, "text": "Hi", "plan": "gold", "guess": "outage"}])
    lead = Api(team.lead)
    lead.send("PUT", "columns/", {"shown": ["plan"], "sliced": ["guess"]})
    lead.send("PUT", "columns/", {"shown": ["nothing"], "sliced": []}, 400)
    team.start_round()

    assert Api(team.a).post("assignments/")["assignments"][0]["ticket"]["columns"] == {"plan": "gold"}


def test_a_queued_job_is_cancelled_and_changes_nothing(team):
    lead = Api(team.lead)
    job = lead.form("imports/tickets/", file=upload([{"id": 1, "text": "Hi"}]))

    assert (job["state"], job["no_worker"]) == ("queued", True)
    assert lead.post(f"jobs/{job['id']}/cancel/")["state"] == lead.ended(job)["state"] == "failed"
    assert not team.project.tickets.exists()


def test_a_stored_candidate_is_judged_again_under_another_plan(team):
    team.evaluate(frozen(team, ["billing", "outage"] * 10), floor(0.1), predicted(["billing"] * 20))
    lead = Api(team.lead)
    choice = {"gold_set": "v1", "plan": lead.post("plans/", floor(0.99))["number"], "split": "test"}
    (candidate,) = lead.get("candidates/")["results"]

    lead.form("runs/", 400, **choice)
    lead.result(lead.form("runs/", candidate=candidate["id"], **choice))

    assert [(run["plan"], run["verdict"]) for run in lead.get("runs/")["results"]] == [(2, "FAIL"), (1, "PASS")]


def test_a_password_link_opens_the_new_member_s_account(team, client):
    lead = Api(team.lead)
    assert not lead.send("PUT", "members/Newcomer/", {"role": "viewer"})["has_password"]

    assert "newcomer" in client.get(lead.post("members/newcomer/password-link/")["link"]).text


def test_a_file_s_good_rows_are_imported_alone_and_its_problems_downloaded(team):
    lead = Api(team.lead)
    rows = [{"id": 1, "text": "<p>Hi &amp; bye</p>"}, {"id": "", "text": "No id"}]

    job = lead.form("imports/tickets/", file=upload(rows), html="true", skip_bad_rows="true")

    assert [lead.result(job)[count] for count in ("rows", "imported", "rejected")] == [2, 1, 1]
    assert team.ticket(1).text == "Hi & bye"
    assert lead.get(f"jobs/{job['id']}/problems/").splitlines()[1].startswith(b"3,")
    lead.get(f"jobs/{job['id']}/file/", 404)


def test_an_unknown_label_is_listed_and_then_mapped(team):
    team.import_tickets(1)
    lead, rows = Api(team.lead), [{"id": 1, "team": "Biling"}]
    choice = {"final": "human", "label": "team"}

    (unknown,) = lead.ended(lead.form("imports/labels/", file=upload(rows), **choice))["result"]["unknown_labels"]
    lead.result(lead.form("imports/labels/", file=upload(rows), mapping='{"Biling": "billing"}', **choice))

    assert unknown["written"] == "Biling"
    assert lead.get("tickets/", id=1)["results"][0]["labels"] == {"queue": "billing"}


def test_shipping_needs_the_provenance_and_the_checks_that_the_plan_requires(team):
    plan = floor(0.5, provenance=["model_hash"], checklist=["Legal agrees"])
    labels, lead = ["billing", "outage"] * 10, Api(team.lead)
    team.evaluate(frozen(team, labels), plan, predicted(labels))

    def sign(status, **given):
        seal = lead.get("runs/1/decision/")["seal"]
        return lead.post("runs/1/decision/", {"decision": "ship", "seal": seal, **given}, status)

    assert lead.get("runs/1/provenance/")["missing"] == ["model_hash"]
    sign(409, ticked=["Legal agrees"])
    assert lead.send("PUT", "runs/1/provenance/", {"model_hash": "ab" * 32})["missing"] == []
    sign(400)
    assert "ab" * 32 in str(sign(201, ticked=lead.get("runs/1/decision/")["checklist"])["record"])


def test_a_rule_s_column_is_measured_against_blind_labels(team):
    team.import_tickets([{"id": n, "text": f"Ticket {n}", "rule": "Money" if n else "outage"} for n in range(4)])
    team.start_round()
    for agent in (team.a, team.b):
        team.label(agent, "billing")

    report = Api(team.lead).get("silver/", column="rule", mapping='{"Money": "billing"}')

    assert report["held"]["value"] == 3 / 4
    assert team.project.tickets.filter(exposures__user=team.lead).count() == 4
