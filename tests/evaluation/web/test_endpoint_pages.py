import re
from html import unescape

import pytest

from tests.support.endpoints import BILLING, ask_for_run, register
from tests.support.scored import frozen, read, words
from workspace.jobs.runner import run_waiting_jobs

FORM = {"name": "<b>Router</b>", "version": "2", "kind": "chat", "model": "small", "concurrency": 2}


def test_without_a_listed_host_the_page_says_how_to_list_one(team):
    assert "GOLDGATE_ENDPOINT_HOSTS=https://" in read(team, team.lead, "endpoints")


def test_an_engineer_registers_a_chat_endpoint_and_sees_its_prompt_but_no_key(team, serve, monkeypatch):
    server, engineer = serve(), team.add("eve", "engineer")
    monkeypatch.setenv("GOLDGATE_ENDPOINT_KEYS", f"{server.host}=sk-secret")
    page = team.client(engineer).post(team.url("new_endpoint"), FORM | {"url": server.url}, follow=True).text

    assert "- security: An account was taken." in words(page)
    assert "<b>Router" not in page
    assert "sk-secret" not in page + read(team, engineer, "new_endpoint") + read(team, engineer, "endpoints")
    assert server.seen == []


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ({"url": "https://models.example.com/v1"}, "https://models.example.com may not be called"),
        ({"model": ""}, "Give the model's name"),
        ({"parameters": "[1]"}, "a JSON object"),
        ({"name": "router", "version": "1"}, "already has the version"),
    ],
)
def test_a_refused_registration_says_why(team, serve, change, refusal):
    register(team, server := serve())
    page = team.client(team.lead).post(team.url("new_endpoint"), FORM | {"url": server.url} | change).text
    assert refusal in words(page)
    assert team.project.endpoints.count() == 1


def test_a_stopped_test_run_shows_only_its_count_and_is_resumed_from_the_form(team, serve):
    server = serve(lambda request: request.reply(401) if server.tickets[3:] else {"label": "outage"})
    gold, client = frozen(team, ["billing"] * 10), team.client(team.lead)
    job = ask_for_run(team, gold, register(team, server, concurrency=1))
    run_waiting_jobs()

    pages = [read(team, team.lead, "endpoint", 1), read(team, team.lead, "job", job.pk)]
    assert "Kept so far: 3 calls." in pages[0]
    assert "outage" not in "".join(pages)
    [link] = {unescape(re.search(r'href="([^"]*)">Resume', page)[1]) for page in pages}
    form = client.get(link).context["form"]

    server.answer = lambda _: BILLING
    job_page = client.post(link, form.initial)["Location"]
    run_waiting_jobs()
    assert client.get(job_page)["Location"] == team.url("scorecard", 1)
    assert team.project.runs.get().scorecard["slices"][0]["wrong"] == 3
    assert "not counted: 5 failed calls" in read(team, team.lead, "scorecard", 1)
