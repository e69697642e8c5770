import json

import pytest
from django.urls import reverse

from labeling.actions.cards import publish_card, save_draft
from labeling.card import Card
from labeling.queries.cards import current_card
from labeling.queries.drafts import draft_card
from tests.labeling.actions.test_cards import BOTH, URGENCY, card, judge, results
from workspace.actions.projects import create_project


def opened(team, query=""):
    return team.client(team.lead).get(team.url("edit_card") + query).context


def save(team, document, **fields):
    posted = {"step": "save", "document": json.dumps(document), "seen": card().digest()} | fields
    return team.client(team.lead).post(team.url("edit_card"), posted)


def problems(response):
    return [problem["message"] for problem in response.json()["error"]["problems"]]


def test_an_agent_sees_published_cards_and_neither_the_draft_nor_a_count(team):
    judge(team, ("billing", "billing"))
    published = card(billing={"definition": "<b>Invoices</b> only."})
    publish_card(team.lead, team.project, published)
    save_draft(team.lead, team.project, card(billing={"name": "Secret"}), published.digest())
    agent, lead = (team.client(user).get(team.url("card")).text for user in (team.a, team.lead))
    assert "&lt;b&gt;Invoices&lt;/b&gt; only." in agent
    assert "About money." in agent
    for words in ("1 ticket might", "?affected_by=2", "draft"):
        assert words in lead
        assert words not in agent
    assert "Secret" not in agent
    for page in ("edit_card", "publish_card", "discard_card"):
        assert team.client(team.a).post(team.url(page)).status_code == 403


def test_an_earlier_version_can_be_read_and_downloaded(team):
    publish_card(team.lead, team.project, card(billing={"name": "Money"}))
    client = team.client(team.a)
    assert "Money" not in client.get(team.url("card_version", 1)).text
    assert Card.read(client.get(team.url("card_yaml", 1)).content, "card.yaml") == card()
    assert client.get(team.url("card_version", 3)).status_code == 404


def test_new_labels_get_keys_from_their_names_and_renamed_ones_keep_theirs(team):
    document = opened(team)["document"]
    [queue] = document["questions"]
    queue["labels"][0]["name"] = "Money"
    names = {"n1": "Não pago!", "n2": "C++", "n3": "C#", "n4": "🙂"}
    queue["labels"] += [{"key": key, "new": "yes", "name": name} for key, name in names.items()]
    queue["precedence"] = [*names, *queue["precedence"]]
    queue["tiebreaks"] = [{"first": "n1", "second": "billing", "rule": "Ask."}]
    assert save(team, document).status_code == 200
    saved = draft_card(team.project).question("queue")
    assert saved.precedence == ("não_pago", "c", "c_2", "label", "security", "outage", "billing")
    assert (saved.titles["billing"], saved.tiebreaks[0].between) == ("Money", ("não_pago", "billing"))


def test_every_problem_is_reported_at_once_with_its_place(team):
    document = opened(team)["document"] | {"task": ""}
    [queue] = document["questions"]
    queue |= {"precedence": [], "tiebreaks": [{"first": "billing", "second": "billing", "rule": "Ask."}]}
    queue["labels"].append({"key": "n1", "new": "yes", "name": " "})
    assert problems(save(team, document)) == [
        "questions › 1 › labels › 4 › name: Give it a name.",
        "questions › 1 › tiebreaks › 1: Choose two different labels of this question.",
        "task: This is required.",
    ]
    assert draft_card(team.project) is None


@pytest.mark.parametrize("document", [[], {"questions": 1}, {"questions": [{"labels": ["a"]}]}, {"task": "\ud83d"}])
def test_a_malformed_document_is_refused(team, document):
    assert save(team, document).status_code == 400


def test_saving_over_another_leads_draft_takes_a_confirmation(team):
    document = opened(team)["document"] | {"task": "Mine."}
    save_draft(team.add("second", "lead"), team.project, card(billing={"definition": "Theirs."}), card().digest())
    refused = save(team, document)
    assert problems(refused) == ["The task", "Definition of Billing"]
    save(team, document, confirm=refused.json()["confirm"])
    assert draft_card(team.project).task == "Mine."


def test_a_pair_in_the_address_opens_its_tiebreak_once(team):
    tiebreaks = [{"between": ["outage", "billing"], "rule": "Down wins."}]
    publish_card(team.lead, team.project, card(tiebreaks=tiebreaks))
    for second, count in (("outage", 1), ("security", 2)):
        page = opened(team, f"?question=queue&first=billing&second={second}")
        assert len(page["document"]["questions"][0]["tiebreaks"]) == count
        assert page["focus"] == f"questions › 1 › tiebreaks › {count} › rule"
    assert opened(team, "?question=queue&first=billing&second=out_of_scope")["focus"] is None


def test_publishing_previews_counts_without_tickets_and_merges_as_chosen(team):
    judge(team, (BOTH, BOTH), ("outage", "outage"), ("billing", "outage"), ("security", "security"))
    draft = card(["security", "billing"])
    save_draft(team.lead, team.project, draft, card().digest())
    client, url = team.client(team.lead), team.url("publish_card")
    assert "must take over: Outage." in client.get(url).text
    assert "in use" in client.post(url, {"seen": draft.digest()}).text

    preview = client.get(url, {"merge-1": "billing"})
    assert preview.context["shifts"] == [
        ("Agreed: Outage", "Agreed: Billing", 2),
        ("The judgments differ", "Agreed: Billing", 1),
    ]
    assert not any(f"Ticket {n}" in preview.text for n in range(1, 5))
    assert current_card(team.project).number == 1

    assert client.post(url, {"seen": draft.digest(), "merge-1": "billing"}).url == team.url("card")
    assert [label for _, label in results(team)] == ["billing", "billing", "billing", "security"]


def test_removing_a_question_comes_with_a_warning(team):
    published = publish_card(team.lead, team.project, card(more=[URGENCY]))
    save_draft(team.lead, team.project, card(), published.card.digest())
    assert "The question “urgency” is removed." in team.client(team.lead).get(team.url("publish_card")).text


def test_discarding_returns_to_the_published_card(team):
    draft = card(billing={"name": "Money"})
    save_draft(team.lead, team.project, draft, card().digest())
    team.client(team.lead).post(team.url("discard_card"), {"seen": draft.digest()})
    assert opened(team)["seen"] == card().digest()


def test_the_first_card_leads_on_to_the_overview(team):
    project, client = create_project(team.lead, "fresh"), team.client(team.lead)
    assert "No card is published yet" in client.get(reverse("card", args=["fresh"])).text
    save_draft(team.lead, project, card(), "")
    response = client.post(reverse("publish_card", args=["fresh"]), {"seen": card().digest()})
    assert response.url == reverse("overview", args=["fresh"])
