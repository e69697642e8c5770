"""What a token opens. tests/access tries each address; here each method is tried, and what the replies hold."""

import json

import pytest

from tests.support.api import Api, upload
from tests.support.audiences import LEAD, SUBMITTERS
from tests.support.routes import AUDIENCE, BODIES, address, routes
from tests.support.scored import floor, frozen, predicted
from tests.support.team import Team
from tests.support.world import World, undone
from workspace.models import Token

# Writes that fewer people may make than may read the same address.
NARROWER = {
    "api_card": LEAD,
    "api_plans": LEAD,
    "api_gold_sets": LEAD,
    "api_runs": SUBMITTERS,
    "api_provenance": SUBMITTERS,
}


@pytest.mark.django_db
def test_each_role_may_make_its_own_writes_and_no_others():
    world = World()
    for role in ("agent", "viewer", "engineer"):
        user = world.add(role, role)
        values, client, reached = world.values_for(user), Api(user).client, set()
        writes = set()
        for name in (name for name in routes() if name.startswith("api_")):
            path = address(name, values)
            for method in {"POST", "PUT", "DELETE"} & {*client.options(path).get("Allow", "").split(", ")}:
                writes.add((name, method))
                with undone():
                    reply = client.generic(method, path, json.dumps(BODIES.get(name, {})), "application/json")
                    reached |= set() if reply.status_code in (403, 404) else {(name, method)}

        assert {("api_member", "PUT"), ("api_member", "DELETE"), ("api_plans", "POST")} <= writes
        assert reached == {(name, method) for name, method in writes if role in NARROWER.get(name, AUDIENCE[name])}


def test_a_token_is_shown_once_stored_hashed_and_dead_once_revoked(team):
    owner = Api(team.a)
    made = owner.post("/tokens/", status=201)
    holder = Api(token=made["token"])

    assert holder.get("")["role"] == "agent"
    assert made["token"][3:] not in f"{list(Token.objects.values())}{owner.get('/tokens/')}"
    Api(team.lead).send("DELETE", f"/tokens/{made['id']}/", status=404)
    owner.send("DELETE", f"/tokens/{made['id']}/", status=204)
    holder.get("", 401)


def test_a_deactivated_member_s_token_is_dead(team):
    agent = Api(team.a)
    Api(team.lead).send("DELETE", "members/agent-a/", status=204)
    agent.get("/projects/", 401)


def test_a_job_and_its_file_are_for_whoever_asked(team):
    frozen(team, ["billing"] * 3)
    lead, engineer = Api(team.lead), Api(team.add("engineer", "engineer"))
    job = lead.post("exports/", {"gold_set": "v1", "contents": "full"})
    lead.result(job)

    engineer.post("exports/", {"gold_set": "v1", "contents": "full"}, 403)
    engineer.get(f"jobs/{job['id']}/", 404)
    engineer.get(f"jobs/{job['id']}/file/", 404)
    assert engineer.get("jobs/")["results"] == []
    assert lead.get(f"jobs/{job['id']}/file/").startswith(b"PK")
    assert team.project.events.filter(action__startswith="downloaded").count() == 1


def test_an_engineer_opens_a_run_s_tickets_on_dev_alone(team):
    labels = ["billing"] * 8
    gold, engineer = frozen(team, labels, dev_share=0.5), Api(team.add("engineer", "engineer"))
    for split in ("dev", "test"):
        team.evaluate(gold, floor(0.5), predicted(labels), split)

    assert len(engineer.get("runs/1/tickets/")["results"]) == 4
    engineer.get("runs/2/tickets/", 403)
    assert engineer.get("gold-sets/v1/")["facts"] is None


@pytest.mark.django_db
def test_an_engineer_gets_the_same_figures_whichever_small_slice_holds_the_mistake():
    """The engineer knows every answer. Ticket 1 came by fax and ticket 3 by chat, and one of them is wrong."""
    channels = ["fax"] * 2 + ["chat"] * 18 + ["mail"] * 40
    plan = {"criteria": [{"metric": "accuracy", "slice": "channel=fax", "at_least": 0.01}]}
    seen = {}
    for mistake in (0, 2):
        with undone():
            team = Team()
            frozen(team, ["outage" if n == mistake else "billing" for n in range(60)], channels=channels)
            lead, engineer = Api(team.lead), Api(team.add("engineer", "engineer"))
            choice = {"gold_set": "v1", "plan": lead.post("plans/", plan)["number"], "split": "test"}
            engineer.result(engineer.form("runs/", predictions=upload(predicted(["billing"] * 60)), **choice))
            lead.post("runs/1/decision/", {"decision": "do not ship", "seal": lead.get("runs/1/decision/")["seal"]})
            for who, reader in (("lead", lead), ("engineer", engineer)):
                scorecard = reader.get("runs/1/scorecard/") | {"digests": None}
                seen[who, mistake] = scorecard, reader.get("decisions/1/")["record"]["criteria"]

    assert seen["engineer", 0] == seen["engineer", 2]
    assert all(one != other for one, other in zip(seen["lead", 0], seen["lead", 2], strict=True))


def test_a_lead_sees_hidden_columns_once_a_ticket_is_settled_and_then_cannot_label_it(team):
    team.import_tickets([{"id": n, "text": f"Ticket {n}", "guess": "outage"} for n in (1, 2)])
    team.settle({1: "billing"}, final="model")
    lead = Api(team.lead)

    settled, waiting = lead.get("tickets/")["results"]

    assert (settled["columns"], settled["labels"]) == ({"guess": "outage"}, {"queue": "billing"})
    assert (waiting["columns"], waiting["labels"], waiting["standing"]) == ({}, {}, "unlabeled")
    assert [row["id"] for row in lead.get("tickets/", column="guess", value="outage")["results"]] == ["1"]
    team.start_round()
    assert [lease.ticket.text for lease in team.leases(team.lead)] == ["Ticket 2"]


def test_a_lead_who_may_label_in_a_round_is_not_told_the_hidden_column_that_drew_it(team):
    team.import_tickets([{"id": 1, "text": "Ticket 1", "guess": "outage"}])
    started = Api(team.lead).post("rounds/", {"column": "guess", "value": "outage", "words": "ticket"})
    team.import_tickets([{"id": 2, "text": "Settled"}])
    team.settle({2: "billing"})
    team.freeze()

    other = Api(team.add("other", "lead"))

    assert started["filter"]["value"] == "outage"
    assert other.get("rounds/")["results"][0]["filter"]["words"] == "ticket"
    assert "guess" not in f"{other.get('rounds/')}{other.get('gold-sets/v1/')}"
