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
