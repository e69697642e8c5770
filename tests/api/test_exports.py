"""Taking data out, bringing it into another project, and erasing it."""

import csv
import json

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.api import Api
from tests.support.scored import floor, frozen, predicted
from workspace.jobs.runner import run_waiting_jobs

LABELS = ["billing", "outage"] * 2


def exported(api, address, **body):
    job = api.post(address, body, 202)
    api.result(job)
    return api.get(f"jobs/{job['id']}/file/")


def test_a_gold_set_goes_into_another_project_with_its_digest(team):
    gold, lead = frozen(team, LABELS), Api(team.lead)
    archive = SimpleUploadedFile("v1.zip", exported(lead, "exports/", gold_set="v1", contents="full"))
    lead.post("/projects/", {"name": "Copy"})

    lead.form("/projects/copy/imports/gold-set/", 202, file=archive)
    run_waiting_jobs()

    assert lead.get("/projects/copy/gold-sets/v1/")["digest"] == gold.digest


def test_judgments_and_slices_come_as_tables(team):
    team.import_tickets([{"id": "judged", "text": "Hi"}])
    team.import_labels([{"id": "judged", "rater": rater, "label": "outage"} for rater in ("x", "y")])
    team.evaluate(frozen(team, LABELS), floor(0.5), [*predicted(LABELS), {"id": "judged", "label": "billing"}])
    lead = Api(team.lead)

    judgments = exported(lead, "exports/tables/", table="judgments", format="jsonl").splitlines()
    whole = next(csv.DictReader(lead.get("runs/1/slices/").decode().splitlines()))

    assert [json.loads(line)["rater"] for line in judgments] == ["x", "y"]
    assert (whole["total"], whole["wrong"]) == ("5", "1")


def test_an_erasure_takes_only_what_was_previewed_and_says_who_has_a_copy(team):
    frozen(team, LABELS, channels=["fax", "mail", "mail", "mail"])
    lead, choice = Api(team.lead), {"column": "channel", "values": ["FAX"]}
    exported(lead, "exports/", gold_set="v1", contents="inputs")

    preview = lead.post("erasures/preview/", choice)
    lead.post("erasures/", {"values": ["2"], "seal": preview["seal"]}, 409)
    lead.result(lead.post("erasures/", choice | {"seal": preview["seal"]}, 202))

    erasure = lead.get("erasures/1/")
    assert (preview["counts"]["tickets"], erasure["ids"], erasure["copies"][0]["who"]) == (1, ["1"], "lead")
    assert [row["id"] for row in lead.get("tickets/")["results"]] == ["2", "3", "4"]
