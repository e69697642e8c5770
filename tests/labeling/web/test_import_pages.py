import csv
import io
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from tests.support.team import TWO_QUESTIONS, Team
from workspace.jobs.queue import sweep
from workspace.jobs.runner import run_waiting_jobs
from workspace.models import StoredFile


class Upload:
    """A lead's way through the pages, with one file."""

    def __init__(self, team, content, page="import_tickets"):
        self.client = team.client(team.lead)
        self.url = self.client.post(team.url(page), {"file": SimpleUploadedFile("file.csv", content.encode())}).url

    def page(self):
        return self.client.get(self.url, follow=True).text

    def change(self, **fields):
        return self.client.post(self.url, self.fields() | fields).text

    def fields(self):
        """What a browser would send for the selects as they stand."""
        selects = re.findall(r'<select id="[^"]*" name="([^"]*)">(.*?)</select>', self.page(), re.DOTALL)
        return {name: "".join(re.findall(r'value="([^"]*)" selected', options)) for name, options in selects}

    def send(self, which="all", **fields):
        self.client.post(self.url, self.fields() | fields | {"import": which})
        run_waiting_jobs()
        return self.page()


def test_the_preview_shows_the_guesses_and_imports_nothing(team):
    upload = Upload(team, "Ticket ID,Description,Created time,Plan\n7,<b>Help</b>,2024-03-25 14:05,pro")

    guessed = {"id": "Ticket ID", "subject": "", "text": "Description", "date": "Created time", "date_order": ""}
    assert upload.fields() == guessed
    assert all(shown in upload.page() for shown in ("&lt;b&gt;Help", "25 Mar 2024, 14:05", 'value="Plan"'))
    assert not team.project.tickets.exists()


def test_corrected_columns_are_used_and_remembered(team):
    first = Upload(team, "Nr,id,Frage,Kanal\n1,x,Hilfe,chat")
    assert "has no “text” column" in first.page()
    assert "--text" not in first.page()
    assert "1 row imported" in first.send(id="Nr", text="Frage", slices="Kanal")

    second = Upload(team, "Nr,id,Frage,Kanal,Subject\n2,x,Danke,mail,Login")

    assert "Chosen as in an earlier import" in second.page()
    assert 'value="Kanal" checked' in second.page()
    second.send()
    assert sorted(team.project.tickets.values_list("key", "subject", "text")) == [
        ("1", "", "Hilfe"),
        ("2", "Login", "Danke"),
    ]
    assert Upload(team, "id,text\n3,Other").fields()["id"] == "id"
    assert StoredFile.objects.count() == 2


def test_a_guessed_column_can_be_turned_down(team):
    Upload(team, "id,text,title\n1,Help,Dr").send(subject="-")

    assert (team.ticket(1).subject, team.ticket(1).columns) == ("", {"title": "Dr"})


def test_dates_that_fit_both_orders_are_asked_about(team):
    upload = Upload(team, "id,text,date\n1,Help,02/03/2024")

    assert "Choose the date order" in upload.page()
    assert "Choose the date order" in upload.send()
    assert "3 Feb 2024" in upload.change(date_order="month-first")
    upload.send(date_order="day-first")
    assert team.ticket(1).created.date().isoformat() == "2024-03-02"


def test_problems_are_listed_and_downloaded_and_the_good_rows_imported_alone(team):
    team.import_tickets([{"id": "=1+1", "text": "Stored"}, {"id": 2, "text": "Same"}])
    upload = Upload(team, "id,text\n=1+1,Changed\n2,Same\n3,New\n4\n5,New too")

    refused = upload.send()

    assert "Row 2: Ticket “=1+1” is already stored" in refused
    assert "Import the 3 good rows alone" in refused
    assert team.project.tickets.count() == 2
    download = upload.client.get(re.search(r'href="([^"]*problems.csv)"', refused)[1])
    rows = list(csv.reader(io.StringIO(download.getvalue().decode("utf-8-sig"))))
    assert [row[:2] for row in rows] == [["row", "id"], ["2", "'=1+1"], ["5", ""]]
    assert team.project.events.last().action == "downloaded an import's problems"

    done = upload.send("good")
    assert "2 rows imported, 1 skipped, 2 rejected." in done
    assert "Download the problems" in done


def test_a_word_beyond_the_preview_can_be_mapped_after_the_refusal_and_is_remembered(team):
    team.import_tickets(3)
    padding = f"1,billing,{'x' * 1000}\n" * 300
    upload = Upload(team, f"id,label,note\n{padding}2,Outtage,\n", "import_labels")
    assert "Outtage" not in upload.page()

    assert "Outage (nearest)" in upload.send(final="human")
    assert upload.fields()["word:queue:Outtage"] == ""
    upload.send(final="human", **{"word:queue:Outtage": "label:outage"})
    later = Upload(team, "id,label\n3,OUTTAGE", "import_labels")

    assert 'value="human" checked' not in later.page()
    later.send(final="human")
    assert [team.ticket(key).result.labels["queue"] for key in (1, 2, 3)] == ["billing", "outage", "outage"]


@pytest.mark.django_db
def test_each_question_can_be_given_its_column():
    team = Team(TWO_QUESTIONS)
    team.import_tickets(1)

    upload = Upload(team, "id,Team,Urgency\n1,Billing,low", "import_labels")
    upload.send(final="human", **{"answer:queue": "Team"})

    assert team.ticket(1).result.labels == {"queue": "billing", "urgency": "low"}


def test_an_unreadable_file_says_why_and_can_be_discarded(team):
    upload = Upload(team, "%PDF-1.7")
    assert "is a PDF" in upload.page()

    upload.client.post(upload.url, {"discard": ""})

    assert not StoredFile.objects.exists()


def test_a_second_click_starts_no_second_import(team):
    upload = Upload(team, "text\nHelp")
    for _ in range(2):
        upload.client.post(upload.url, {"import": "all"})

    assert "No worker is running" in upload.page()
    assert 'hx-trigger="every 100ms"' in upload.page()
    assert team.project.jobs.count() == 1


def test_an_upload_and_its_problems_are_for_their_sender_and_expire(team):
    upload = Upload(team, "id,text\n1,Help\n2")
    problems = re.search(r'href="([^"]*problems.csv)"', upload.send())[1]
    other = team.client(team.add("other-lead", "lead"))
    assert [other.get(url).status_code for url in (upload.url, problems)] == [404, 404]
    assert upload.url in upload.client.get(team.url("import_tickets")).text

    StoredFile.objects.update(created_at=timezone.now() - timedelta(hours=25))
    sweep()

    assert not StoredFile.objects.exists()
    assert "no longer kept" in upload.page()
    assert upload.client.get(problems).status_code == 404
