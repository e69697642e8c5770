import csv
import io
import json

import pytest

from labeling.actions.exporting import download_archive
from labeling.actions.table_exports import request_table
from labeling.models import Exposure
from labeling.queries.agreement import agreement_facts
from tests.support.scored import floor, frozen, predicted
from tests.support.team import Team
from workspace.errors import Forbidden, Invalid
from workspace.jobs.files import file_parts
from workspace.jobs.runner import run_waiting_jobs, wait_for


def table(team, name, file_type="jsonl"):
    job = request_table(team.lead, team.project, name, file_type)
    wait_for(job)
    data = b"".join(file_parts(download_archive(team.lead, team.project, job.pk)))
    if file_type == "csv":
        return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    return list(map(json.loads, data.splitlines()))


def labeled(team, first="billing", second="outage"):
    """Ticket 1 is agreed, 2 is in dispute, 3 is decided, and 4 is still being labeled."""
    team.import_tickets(4)
    team.start_round()
    for agent, label in ((team.a, first), (team.b, second)):
        for lease in team.leases(agent):
            if lease.ticket.text == "Ticket 1":
                team.submit(agent, lease, ["billing", "security"], note="=HYPERLINK(1)", seconds=2.5)
            elif lease.ticket.text != "Ticket 4" or agent == team.a:
                team.submit(agent, lease, label, seconds=len(agent.username + label))
    team.decide(3, "outage", cause="gap", note="See the card.")
    return team


def test_judgments_have_names_once_settled_and_are_absent_while_a_ticket_is_labeled(team):
    rows = table(labeled(team), "judgments")

    assert [(row["id"], row["rater"], row["label"], row["standing"]) for row in rows] == [
        *(("1", name, "security", "agreed") for name in ("agent-a", "agent-b")),
        *(("2", None, label, "differ") for label in ("billing", "outage")),
        ("3", "agent-a", "billing", "adjudicated"),
        ("3", "agent-b", "outage", "adjudicated"),
    ]
    assert (rows[0]["issues"], rows[0]["note"], rows[0]["seconds"]) == (["billing", "security"], "=HYPERLINK(1)", 2.5)
    assert set(Exposure.objects.filter(user=team.lead).values_list("ticket__key", flat=True)) == {"1", "2", "3"}
    assert team.project.events.get(action="downloaded a table").details == {"table": "judgments", "format": "jsonl"}
    first = table(team, "judgments", "csv")[0]
    assert (first["note"], first["issues"]) == ("'=HYPERLINK(1)", "billing|security")


@pytest.mark.parametrize("name", ["judgments", "disputes"])
def test_an_open_dispute_reads_the_same_whoever_gave_which_label(team, name):
    teams = labeled(team), labeled(Team(name="other"), "outage", "billing")

    one, other = ([row for row in table(each, name) if row["id"] == "2"] for each in teams)

    assert one == other != []


def test_disputes_are_the_open_the_decided_and_texts_with_two_labels(team):
    labeled(team).import_tickets([{"id": 5, "text": "Hi"}, {"id": 6, "text": "hi"}])
    team.settle({5: "billing", 6: "outage"})

    rows = table(team, "disputes")

    assert [[row[name] for name in ("id", "given", "label", "cause", "decided_by", "note")] for row in rows] == [
        ["2", ["billing", "outage"], None, None, None, None],
        ["3", ["billing", "outage"], "outage", "gap", "lead", "See the card."],
        ["5", [], "billing", None, None, None],
        ["6", [], "outage", None, None, None],
    ]


def test_settled_judgments_import_into_another_project_with_the_same_agreement(team):
    labeled(team).decide(2, "billing")
    other = Team(name="other")
    other.import_tickets(4)

    other.import_labels(table(team, "judgments", "csv"))

    assert agreement_facts(other.project) == agreement_facts(team.project)


def test_the_page_leads_to_the_file_and_only_leads_get_one(team):
    client = labeled(team).client(team.lead)
    address = client.post(team.url("downloads"), {"table": "disputes", "format": "csv"}).url
    run_waiting_jobs()
    assert "has 2 rows" in client.get(address).text

    reply = client.get(team.url("download", team.project.jobs.latest("pk").pk))

    assert (reply["Content-Type"], b"Ticket 2" in reply.getvalue()) == ("text/csv", True)
    with pytest.raises(Forbidden):
        request_table(team.add("engineer", "engineer"), team.project, "judgments", "csv")
    with pytest.raises(Invalid, match="csv or"):
        request_table(team.lead, team.project, "judgments", "xlsx")


def test_a_slice_table_withholds_from_a_viewer_what_the_scorecard_does(team):
    gold = frozen(team, ["billing"] * 43, channels=["mail"] * 28 + ["chat"] * 12 + ["=fax"] * 3)
    team.evaluate(gold, floor(0.5), predicted(["outage"] * 5 + ["billing"] * 38))

    def channels(user):
        data = team.client(user).get(team.url("slice_file", 1, "csv")).getvalue().decode("utf-8-sig")
        rows = csv.DictReader(io.StringIO(data))
        return {row["slice"]: (row["total"], row["wrong"]) for row in rows if row["slice"].startswith("channel")}

    assert channels(team.lead) == {"channel=mail": ("28", "5"), "channel=chat": ("12", "0"), "channel==fax": ("3", "0")}
    assert channels(team.add("viewer", "viewer")) == {"channel=mail": ("28", "5")}
    assert team.project.events.filter(action="downloaded a scorecard's slices").count() == 2
