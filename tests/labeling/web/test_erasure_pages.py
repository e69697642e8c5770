import re

import pytest

from tests.support.scored import frozen, words
from workspace.jobs.runner import run_waiting_jobs


@pytest.fixture
def client(team):
    return team.client(team.lead)


def confirm(client, team, page):
    """Sends what the preview's own form holds."""
    fields = re.findall(r'<(?:input type="hidden"|button class="primary") name="(\w+)" value="([^"]*)"', page.text)
    reply = client.post(team.url("erasures"), {name: [v for n, v in fields if n == name] for name, _ in fields})
    run_waiting_jobs()
    return reply


def test_a_lead_previews_erases_and_sees_who_downloaded(team, client):
    frozen(team, ["billing"] * 3, channels=["fax", "chat", "fax"])
    for name in ("took-it", "only-packed"):
        own = team.client(team.add(name, "engineer"))
        own.post(team.url("export", 1), {"contents": "inputs"})
        run_waiting_jobs()
    download = team.url("download", team.project.jobs.filter(kind="export").earliest("pk").pk)
    taker = team.client(team.project.members.get(user__username="took-it").user)
    assert taker.get(download).status_code == 200

    preview = client.post(team.url("erasures"), {"column": "channel", "values": "FAX"})
    assert "Erase 2 tickets?" in preview.text
    assert team.project.tickets.count() == 3
    page = client.get(confirm(client, team, preview).url, follow=True)

    assert "2 tickets erased" in words(page.text)
    assert ("took-it" in page.text, "only-packed" in page.text) == (True, False)
    assert taker.get(download).status_code == 404
    assert [row.key for row in client.get(team.url("tickets")).context["rows"]] == ["2"]
    erased = team.project.erasures.get().tickets.first().pk
    assert client.get(team.url("ticket", erased)).url == team.url("erasure", 1)


def test_tickets_that_came_after_the_preview_are_previewed_before_they_go(team, client):
    team.import_tickets([{"id": 1, "text": "One", "requester": "ana"}])
    preview = client.post(team.url("erasures"), {"column": "requester", "values": "ana"})
    team.import_tickets([{"id": 2, "text": "Two", "requester": "ana"}])

    again = confirm(client, team, preview)

    assert "not the tickets that you previewed" in again.text
    assert "Erase 2 tickets?" in again.text
    assert team.project.tickets.count() == 2


def test_a_preview_by_a_hidden_column_lists_settled_tickets_only(team, client):
    team.import_tickets([{"id": n, "text": f"Ticket {n}", "guess": "outage"} for n in (1, 2)])
    team.settle({1: "billing"})

    preview = client.post(team.url("erasures"), {"column": "guess", "values": "outage"}).text

    assert ("Erase 2 tickets?" in preview, "Ticket 1" in preview, "Ticket 2" in preview) == (True, True, False)
