"""Markers are planted wherever a ticket can get to, and sought in every table and in SQLite's files."""

from pathlib import Path

import pytest
from django.db import connection

from evaluation.actions.provenance import give_provenance
from evaluation.provenance import Provenance
from evaluation.queries.decisions import reading_of
from labeling.actions.cards import publish_card, save_draft
from labeling.actions.exporting import export_to_folder, request_export
from labeling.actions.freezing import request_freeze
from labeling.goldset.composition import FreezeOptions
from labeling.goldset.folder import Contents
from labeling.goldset.verify import verify_folder
from labeling.models import GoldSet
from labeling.queries.gold_sets import present_digest
from labeling.queries.populations import Population
from tests.support.erasing import columns_holding, erase
from tests.support.exports import quoting
from tests.support.team import Team
from workspace.errors import Refusal
from workspace.jobs.claim import Claim
from workspace.jobs.runner import run_waiting_jobs, wait_for
from workspace.models import Role

MARKER = "zq9"
ADDRESS = f"{MARKER}.ana@example.com"
TESTED = f"My card {MARKER}4111 was charged twice for the order that I placed on Monday."
QUOTED = f"I am Ana {MARKER}silva and I cannot sign in to the dashboard since the update."
PLAN = {
    "criteria": [
        {"metric": "accuracy", "at_least": 0.5},
        {"metric": "accuracy", "slice": f"requester={ADDRESS}", "at_least": 0.01},
    ]
}
PREDICTIONS = [{"id": key, "label": "billing", "text": TESTED} for key in [*range(30), "tested", "disputed"]]
PREDICTIONS.append({"id": "quoted", "label": f"Sorry, {MARKER}silva, I cannot say", "text": ""})  # It is in no set.


def hers(key, text):
    cells = {"requester": ADDRESS, "channel": "chat", "order": f"{MARKER}-{key}"}
    return {"id": key, "subject": f"About {MARKER} {key}", "text": text, **cells}


def plant(team, monkeypatch):
    others = {"subject": "", "requester": "bo@example.com", "channel": "chat", "order": ""}
    rows = [{"id": n, "text": f"Ticket {n}", **others} for n in range(30)]
    rows += hers("tested", TESTED), hers("quoted", QUOTED), hers("disputed", f"Refund {MARKER}, or the site is down")
    team.import_tickets(rows, slices=("requester", "channel"))
    first = quoting(QUOTED, "A fine example")
    publish_card(team.lead, team.project, first)
    second = quoting(f"Ana {MARKER}silva and I cannot", "A fine example")
    second = second.model_copy(update={"consumer": f"Ask {ADDRESS} about it."})
    publish_card(team.lead, team.project, second)
    save_draft(team.lead, team.project, quoting(f"Mail from {ADDRESS}"), second.digest())

    team.start_round(population=Population(column="requester", value=ADDRESS))
    for agent, doubted in ((team.a, "billing"), (team.b, "outage")):
        for lease in team.leases(agent):
            label = doubted if "Refund" in lease.ticket.text else "billing"
            team.submit(agent, lease, label, note=f"First thought: {MARKER}")
            team.submit(agent, lease, label, note=f"Second thought: {MARKER}")
    team.decide("disputed", "billing", note=f"She is {MARKER}")
    team.settle(dict.fromkeys(range(30), "billing"))
    team.decide(0, "outage", note=f"Like the one from {ADDRESS.upper()}: “{TESTED}”")

    gold = team.freeze(dev_share=0)
    run = team.evaluate(gold, PLAN, PREDICTIONS)
    given = {"prompt": f"Route it.\nFor example: {TESTED}\nAnswer in a word.", "parameters": f"user: {ADDRESS}"}
    give_provenance(team.lead, run, Provenance.from_data(given))
    team.sign(run, reason=f"It is fine for {ADDRESS} too.")
    wait_for(request_export(team.lead, gold, Contents.FULL))
    with pytest.raises(Refusal):
        team.import_labels([{"id": 1, "label": f"{MARKER} in the wrong column"}], "human")

    with monkeypatch.context() as broken:  # Each of these leaves its staged rows behind.
        broken.setattr(Claim, "finishing", lambda *_: (_ for _ in ()).throw(Refusal("Stopped.")))
        request_freeze(team.lead, team.project, "unfinished", FreezeOptions())
        run_waiting_jobs()
        with pytest.raises(Refusal):
            team.import_tickets([hers("staged", f"Only staged {MARKER}")])
    return gold, run


@pytest.mark.django_db(transaction=True)
def test_nothing_of_an_erased_requester_is_left_in_any_table_or_in_sqlites_files(monkeypatch, tmp_path):
    team = Team()
    gold, _ = plant(team, monkeypatch)
    assert columns_holding(MARKER) >= {
        *(f"labeling_ticket.{name}" for name in ("subject", "text", "columns")),
        *(f"labeling_goldticket.{name}" for name in ("subject", "text", "slices")),
        *(f"labeling_{name}.note" for name in ("judgment", "revision", "decision")),
        *("labeling_cardversion.document", "labeling_carddraft.document", "labeling_round.design"),
        *("labeling_goldset.facts", "workspace_filepart.data", "workspace_job.result", "workspace_auditevent.details"),
        *("evaluation_planversion.document", "evaluation_run.scorecard", "evaluation_givenprovenance.document"),
        *("evaluation_decisionrecord.content", "evaluation_decisionrecord.copy", "evaluation_candidate.predictions"),
    }
    fingerprints = list(team.project.tickets.filter(key="tested").values_list("fingerprint", "body_fingerprint").get())

    result = erase(team, ADDRESS.upper(), column="Requester")

    assert (result["tickets"], result["purged"]) == (3, True)
    assert [columns_holding(each) for each in (MARKER, *fingerprints)] == [set()] * 3
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        stored = b"".join(file.read_bytes() for file in database.parent.glob(f"{database.name}*")).lower()
        assert (b"ticket 29" in stored, MARKER.encode() in stored) == (True, False)

    export_to_folder(team.lead, GoldSet.objects.get(pk=gold.pk), Contents.FULL, tmp_path)
    assert verify_folder(tmp_path).problems == []
    assert not any(MARKER.encode() in file.read_bytes().lower() for file in tmp_path.iterdir())
    client = team.client(team.lead)
    pages = [("scorecard", 1), ("record", 1), ("plan", 1), ("gold_set", 1), ("card",), ("rounds",), ("agreement",)]
    assert {client.get(team.url(*page)).status_code for page in pages} == {200}
    assert "A fine example" in client.get(team.url("card")).text
    assert team.ticket(0).decisions.get().note == "Like the one from (erased): “(erased).”"


def test_a_scorecard_and_its_record_keep_every_figure(team, monkeypatch):
    gold, run = plant(team, monkeypatch)
    signed = run.records.get()

    erase(team, ADDRESS, column="requester")

    def figures(scorecard):
        criteria = [[each[name] for name in ("value", "low", "high", "verdict")] for each in scorecard["criteria"]]
        return scorecard["verdict"], criteria, sorted((row["total"], row["wrong"]) for row in scorecard["slices"])

    stored = team.project.runs.get().scorecard
    again = team.evaluate(team.project.gold_sets.get(), PLAN, PREDICTIONS)
    assert figures(stored) == figures(run.scorecard) == figures(again.scorecard)
    assert stored["criteria"][1]["denominator"] == 2
    assert (stored["erased"], again.scorecard["erased"]) == (0, 2)
    assert "Erased: 2 tickets" in team.client(team.lead).get(team.url("scorecard", again.number)).text
    assert (again.attempt, again.scorecard["digests"]["gold_set"]) == (1, gold.digest)
    for role in (Role.LEAD, Role.VIEWER):
        assert reading_of(run.records.get(), role).content["sections"][-1]["title"] == "Changed after signing"
    assert signed.digest in run.records.get().content["sections"][-1]["notes"][0]


@pytest.mark.parametrize("tampered", [False, True])
def test_a_set_of_format_1_verifies_after_an_erasure_only_if_it_did_before(team, tmp_path, tampered):
    team.import_tickets([hers("a", TESTED), hers("b", "Hi") | {"requester": "bo"}], slices=("requester",))
    team.settle({"a": "billing", "b": "billing"})
    gold = team.freeze(dev_share=0)
    gold.format = 1
    gold.digest = present_digest(gold)
    gold.save()
    if tampered:
        gold.tickets.filter(key="b").update(labels={"queue": "outage"})

    erase(team, "a")

    gold.refresh_from_db()
    if tampered:
        with pytest.raises(Refusal, match="no longer matches"):
            export_to_folder(team.lead, gold, Contents.FULL, tmp_path)
    else:
        export_to_folder(team.lead, gold, Contents.FULL, tmp_path)
        found = verify_folder(tmp_path)
        assert (found.problems, found.digest) == ([], gold.digest_after_erasure)
        assert gold.digest in found.notes[-1]
