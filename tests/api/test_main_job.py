"""From nothing to a signed decision, through the API alone. The operator only hands out tokens."""

import io
import json
import zipfile

import pytest

from tests.support.api import Api, upload
from tests.support.scored import floor
from tests.support.team import CARD
from workspace.models import User

TRUTH = {f"Ticket {n}": "billing" if n % 2 else "outage" for n in range(1, 41)}


def label_all(agent, labels):
    desk = agent.post("assignments/")
    while desk["assignments"]:
        lease = desk["assignments"][0]
        desk = agent.post(
            f"/assignments/{lease['id']}/judgment/", {"answers": {"queue": [labels[lease["ticket"]["text"]]]}}
        )
        assert desk["labels"] == {"queue": labels[lease["ticket"]["text"]]}
    assert desk["work"] == "finished"


@pytest.mark.django_db
def test_a_team_goes_from_a_file_of_tickets_to_a_signed_decision(serve):
    lead = Api(User.objects.create(username="lead", is_admin=True))
    assert lead.post("/projects/", {"name": "Routing"}, 201)["slug"] == "routing"
    assert lead.post("card/", CARD, 201)["version"] == 1
    roles = {"agent-a": "agent", "agent-b": "agent", "engineer": "engineer", "viewer": "viewer"}
    for name, role in roles.items():
        lead.send("PUT", f"members/{name}/", {"role": role})
    a, b, engineer, viewer = (Api(User.objects.get(username=name)) for name in roles)

    rows = [{"Ticket ID": text.split()[1], "words": text, "channel": "mail"} for text in TRUTH]
    imported = lead.result(lead.form("imports/tickets/", 202, file=upload(rows), text="words", slice="channel"))
    assert (imported["imported"], imported["skipped"], imported["rejected"]) == (40, 0, 0)

    assert lead.post("rounds/", {"seed": 1}, 201)["size"] == 40
    label_all(a, TRUTH)
    label_all(b, TRUTH | {"Ticket 1": "outage"})
    assert lead.get("rounds/1/")["by_person"] == {"agent-a": 40, "agent-b": 40}
    agreement = lead.get("agreement/")["questions"]["queue"]
    assert (agreement["agreed"], agreement["disputed"]) == (39, 1)
    assert agreement["alpha"]["value"] == pytest.approx(1 - 79 * 1 / (39 * 41))

    too_early = lead.ended(lead.post("gold-sets/", {"name": "v1"}, 202))
    assert too_early["state"] == "failed"
    assert "dispute" in too_early["error"]["message"]
    (case,) = lead.post("disputes/")["cases"]
    ruling = {"version": case["version"], "answers": {"queue": ["billing"]}, "cause": "slip"}
    lead.post(f"disputes/{case['id']}/decision/", ruling)
    frozen = lead.result(lead.post("gold-sets/", {"name": "v1", "dev_share": 0.25}, 202))
    assert (frozen["dev"], frozen["test"]) == (10, 30)

    export = engineer.post("exports/", {"gold_set": "v1", "contents": "dev_labels"}, 202)
    engineer.result(export)
    with zipfile.ZipFile(io.BytesIO(engineer.get(f"jobs/{export['id']}/file/"))) as archive:
        test, dev = (list(map(json.loads, archive.read(f"{split}.jsonl").splitlines())) for split in ("test", "dev"))
    assert [row["labels"]["queue"] for row in dev] == [TRUTH[row["text"]] for row in dev]
    assert not any("labels" in row for row in test)

    choice = {"gold_set": "v1", "plan": lead.post("plans/", floor(0.8, attempts=2), 201)["number"], "split": "test"}
    model = serve(lambda _: {"label": "billing"})
    engineer.post("endpoints/", {"name": "constant", "version": "1", "kind": "json", "url": model.url}, 201)
    assert engineer.result(engineer.form("endpoints/1/runs/", 202, **choice))["verdict"] == "FAIL"
    predictions = upload([{"id": row["id"], "label": TRUTH[row["text"]]} for row in test], "perfect.csv")
    assert engineer.result(engineer.form("runs/", 202, predictions=predictions, **choice))["run"] == 2

    scorecard = viewer.get("runs/2/scorecard/")
    assert (scorecard["verdict"], scorecard["attempt"], scorecard["criteria"][0]["value"]) == ("PASS", 2, 1)
    assert {row["slice"]: row["total"] for row in scorecard["slices"]}["channel=mail"] == 30
    wrong = {
        (row["id"], row["truth"], row["answer"]) for row in lead.get("runs/1/tickets/", outcome="wrong")["results"]
    }
    assert wrong == {(row["id"], "outage", "billing") for row in test if TRUTH[row["text"]] == "outage"}

    lead.post("runs/2/decision/", {"decision": "ship", "seal": lead.get("runs/2/decision/")["seal"]}, 201)
    (record,) = viewer.get("decisions/")["results"]
    assert (record["candidate"], record["decision"], record["override"]) == ("perfect", "ship", False)
    assert viewer.get("decisions/1/markdown/").startswith(b"# Decision record 1: perfect")
