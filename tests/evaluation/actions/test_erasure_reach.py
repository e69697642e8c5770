"""An erasure reaches what designs, challenges, a run's attached files and unfinished imports have kept."""

import pytest

from evaluation.actions.decisions import download_record
from labeling.actions.import_drafts import hold_upload
from labeling.actions.label_import import request_label_import
from labeling.files.label_columns import LabelChoice
from labeling.goldset.verify import verify_folder
from tests.support import designed
from tests.support.challenges import challenge, correct
from tests.support.erasing import columns_holding, erase
from tests.support.exports import exported
from tests.support.links import pages_linked_from_the_home_page
from tests.support.scored import read
from tests.support.team import table
from workspace.errors import Conflict
from workspace.jobs.runner import wait_for
from workspace.models import Job

MARKER = "zq9"
ADDRESS = f"{MARKER}.ana@example.com"
KEYS, HERS = range(80), range(0, 80, 8)
PLAN = {"criteria": [{"metric": "accuracy", "at_least": 0.5}], "groups": {"column": "requester"}, "drift": {}}


def ticket(key):
    text = designed.text(key) + f" I am Ana {MARKER}silva and I was charged twice on Monday" * (key in HERS)
    return {"id": key, "text": text, "requester": ADDRESS if key in HERS else f"customer-{key % 3}@example.com"}


def test_nothing_of_her_is_left_and_work_goes_on(team, tmp_path):
    tickets, her_text = list(map(ticket, KEYS)), ticket(0)["text"]
    team.import_tickets(tickets, slices=("requester",))
    designed.begin(team, "slice", 60, column="requester", oversample=(ADDRESS,))
    designed.label_all(team)
    gold = team.freeze(dev_share=0, design=1)
    predictions = designed.predictions(designed.erring(KEYS, wrong=range(16)))
    recent = [ticket(0) | {"id": key, "requester": ADDRESS.upper()} for key in KEYS]
    run = team.evaluate(gold, PLAN, predictions, training=[ticket(0), ticket(1)], recent=recent)
    download_record(team.lead, team.sign(run, ships=False), "json")
    judges, review = [team.add("c"), team.add("d")], challenge(team, run)
    team.label(judges[0], designed.true_label)
    hold_upload(team.lead, team.project, Job.Kind.IMPORT_TICKETS, table(tickets))
    strays = [
        {"id": key, "label": label} for key, label in enumerate([her_text, ADDRESS, f"{MARKER}?", "billing"], 100)
    ]
    team.import_tickets([{"id": each["id"], "text": designed.text(each["id"])} for each in strays])
    mapped = LabelChoice(mapping={her_text: "", f"queue:{ADDRESS}": ""})
    wait_for(request_label_import(team.lead, team.project, table(strays), "rule", mapped, skip_bad_rows=True))
    planted = {"workspace_job.params", "workspace_filepart.data", "labeling_goldset.facts", "evaluation_run.scorecard"}
    assert columns_holding(MARKER) >= planted

    erase(team, ADDRESS, column="requester")

    assert columns_holding(MARKER) == set()
    assert "Downloaded a decision record: v1" in read(team, team.lead, "erasure", 1)
    team.label(judges[1], designed.true_label)
    corrected, _ = correct(team, review)
    again = team.evaluate(corrected, PLAN, predictions, recent=[ticket(1) | {"id": key} for key in KEYS])
    assert again.scorecard["erased"] == len(designed.in_test(gold) & set(HERS)) > 0
    assert verify_folder(exported(team, corrected, tmp_path)).problems == []
    team.freeze("v3", dev_share=0, design=1)
    statuses, routes = pages_linked_from_the_home_page(team, team.lead)
    assert {address: status for address, status in statuses.items() if status != 200} == {}
    assert {"design", "challenge", "scorecard", "record", "silver", "history"} <= routes


def test_the_erased_tickets_of_a_designed_test_are_no_random_sample(team, tmp_path):
    designed.import_pool(team, range(40))
    designed.begin(team, "slice", 20, column="channel")
    designed.label_all(team)
    gold = team.freeze(dev_share=0)
    exported(team, gold, tmp_path)
    erase(team, min(designed.in_test(gold)))

    with pytest.raises(Conflict, match="no random sample"):
        team.freeze("v2", dev_share=0, design=0)
