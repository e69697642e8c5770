"""Importing the good rows alone, and what an import leaves behind."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from labeling.actions.import_drafts import hold_upload
from labeling.actions.label_import import request_label_import
from labeling.actions.ticket_import import request_ticket_import
from labeling.files.tickets import ColumnChoice
from labeling.models import Ticket
from tests.support.erasing import columns_holding, erase
from tests.support.team import TWO_QUESTIONS, Team
from tests.support.world import undone
from workspace.errors import Invalid, Refusal
from workspace.jobs.files import file_parts
from workspace.jobs.queue import sweep
from workspace.jobs.runner import wait_for
from workspace.models import Job, StoredFile

QUICK = settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])


def upload(*lines):
    return "file.csv", io.BytesIO("\n".join(lines).encode())


def good_tickets(team, *lines):
    return request_ticket_import(team.lead, team.project, upload(*lines), ColumnChoice(), skip_bad_rows=True)


def good_labels(team, *lines, final=""):
    return request_label_import(team.lead, team.project, upload(*lines), final, skip_bad_rows=True)


def listed_rows(job):
    job.refresh_from_db()
    lines = b"".join(file_parts(job.download)).decode("utf-8-sig") if job.download else ""
    return {int(line["row"]) for line in csv.DictReader(io.StringIO(lines))}


def cells(*columns):
    return st.lists(st.tuples(*map(st.sampled_from, columns)).map(",".join), max_size=12)


@QUICK
@given(cells(["1", "2", "3", "4", ""], ["Ticket 1", "Other", "a,b"], ["", "2024-01-31", "soon"]))
def test_every_row_of_tickets_is_imported_skipped_or_listed_as_rejected(team, lines):
    with undone():
        team.import_tickets(2)
        job = good_tickets(team, "id,text,date", "9,Sound,2024-01-01", *lines)
        result = wait_for(job)

        assert result["imported"] + result["skipped"] + result["rejected"] == result["rows"] == 1 + len(lines)
        assert (result["imported"], result["rejected"]) == (team.project.tickets.count() - 2, len(listed_rows(job)))


@pytest.fixture
def asking_two(db):
    team = Team(TWO_QUESTIONS)
    team.import_tickets(3)
    team.import_labels([{"id": 1, "rater": "a", "queue": "billing"}])
    return team


@QUICK
@given(
    cells(["1", "2", "9"], ["a", "A", "b", ""], ["queue", "urgency"], ["billing", "outage", "low", "high", ""]),
    st.sampled_from(["", "human"]),
)
def test_every_row_of_labels_is_imported_skipped_or_listed_as_rejected(asking_two, lines, final):
    with undone():
        job = good_labels(asking_two, "id,rater,question,label", "3,a,queue,outage", *lines, final=final)
        result = wait_for(job)

        assert result["imported"] + result["skipped"] + result["rejected"] == result["rows"] == 1 + len(lines)
        assert result["rejected"] == len(listed_rows(job))


def test_of_rows_that_contradict_each_other_none_is_taken(team):
    tickets = good_tickets(team, "id,text", "1,Help", "2,This", "2,That", "3,Thanks")
    wait_for(tickets)
    labels = good_labels(team, "id,label", "1,billing", "3,outage", "1,outage", final="human")
    wait_for(labels)

    assert (listed_rows(tickets), listed_rows(labels)) == ({3, 4}, {2, 4})
    assert sorted(team.project.tickets.values_list("key", "result__labels")) == [
        ("1", None),
        ("3", {"queue": "outage"}),
    ]


def test_after_a_quote_that_is_never_closed_no_row_is_taken(team):
    with pytest.raises(Invalid) as refusal:
        wait_for(good_tickets(team, "id,text", "1,Sound", '2,"Open', "3,Swallowed"))

    assert (refusal.value.facts["good"], refusal.value.problems[0].row) == (0, 3)
    assert not team.project.tickets.exists()


def test_a_wrong_date_order_is_not_passed_off_as_bad_rows(team):
    file, choice = upload("id,text,date", "1,a,02/03/2024", "2,b,25/03/2024"), ColumnChoice(date_order="month-first")

    with pytest.raises(Invalid, match="not month-first"):
        wait_for(request_ticket_import(team.lead, team.project, file, choice, skip_bad_rows=True))


def test_an_erased_ticket_is_rejected_under_its_own_id_or_another_and_takes_no_label(team):
    team.import_tickets([{"id": 1, "text": "My card is 4111 and I live at Elm Street 9"}])
    erase(team, 1)
    lines = ["id,text", "1,Edited since", "2,my card is 4111 and I live at  Elm Street 9", "3,Unrelated"]

    tickets = wait_for(good_tickets(team, *lines))
    labels = wait_for(good_labels(team, "id,label", "1,billing", "3,billing", final="human"))

    assert [(each["imported"], each["rejected"]) for each in (tickets, labels)] == [(1, 2), (1, 1)]
    assert all("was erased" in problem["message"] for problem in tickets["problems"] + labels["problems"])
    assert not columns_holding("Elm Street")


def test_a_file_with_only_empty_labels_is_refused(team):
    with pytest.raises(Invalid, match="holds no labels"):
        team.settle({1: ""})


@pytest.fixture
def staged(team, monkeypatch):
    """One stored ticket, and two more from an import that failed after staging them."""

    def fail(*_, **__):
        raise Refusal("It went wrong at the end.")

    team.import_tickets(1)
    with monkeypatch.context() as patch, pytest.raises(Refusal):  # noqa: PT012
        patch.setattr("labeling.actions.ticket_import.finish_import", fail)
        team.import_tickets(3)
    assert Ticket.with_staged.count() == 3


@pytest.mark.usefixtures("staged")
def test_the_staged_tickets_of_a_failed_import_are_swept(team):
    sweep()

    assert list(Ticket.with_staged.values_list("key", flat=True)) == ["1"]


@pytest.mark.usefixtures("staged")
def test_an_erasure_deletes_previews_and_staged_tickets_at_once(team):
    hold_upload(team.lead, team.project, Job.Kind.IMPORT_TICKETS, upload("text", "Private"))

    erase(team, 1)

    assert (Ticket.with_staged.count(), StoredFile.objects.count()) == (1, 0)
