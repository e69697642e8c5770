"""Opening the tickets behind a count."""

import re
from html import unescape

import pytest

from evaluation.scoring.metric_kinds import OF_MORE_THAN_ANSWERS
from evaluation.scoring.metrics import METRICS
from labeling.models import Exposure
from tests.support.scored import floor, frozen, predicted, read, words

LABELS = ["billing"] * 6 + ["security"] * 4 + ["out_of_scope"] * 3
ANSWERS = ["billing"] * 3 + ["security", "outage", ""] + ["security"] * 2 + ["billing", ""] + ["", "", "billing"]


def listed(html):
    return [int(key) for key in re.findall(r">Ticket (\d+)<", html)]


def test_every_count_opens_that_many_tickets(team):
    criteria = [
        {"metric": name, "at_least": 0, **({"label": "security"} if metric.requires else {})}
        for name, metric in METRICS.items()
        if metric.needs not in OF_MORE_THAN_ANSWERS
    ]
    criteria.append({"metric": "errors", "truth": "billing", "answer": "outage", "slice": "channel=a&b", "at_most": 0})
    gold = frozen(team, LABELS, channels=["a&b"] * 5 + [""] * 8)
    team.evaluate(gold, {"criteria": criteria, "costs": {"abstain": 1, "wrong": 2}}, predicted(ANSWERS, latency_ms=5))
    client = team.client(team.lead)
    links = set(re.findall(r'class="count" href="([^"]+)">(\d+)<', read(team, team.lead, "scorecard", 1)))
    assert len(links) > 30
    for address, count in links:
        assert len(listed(client.get(unescape(address)).text)) == int(count), address


def test_a_ticket_shows_its_gold_label_and_the_answer_that_the_threshold_held_back(team):
    rows = [{"id": 1, "label": "outage", "confidence": 0.25}, {"id": 2, "label": "outage", "confidence": 0.75}]
    team.evaluate(frozen(team, ["billing"] * 2), floor(0.5, threshold=0.5), rows)
    text = words(read(team, team.lead, "scorecard_tickets", 1))
    assert "1 Ticket 1 Billing Imported, made by people –In place of Outage 0.250 Abstained" in text
    assert "2 Ticket 2 Billing Imported, made by people Outage 0.750 Wrong" in text


def test_whoever_opens_tickets_is_recorded_as_having_seen_that_page_and_no_more(team):
    team.evaluate(frozen(team, ["billing"] * 53), floor(0.5), predicted(["billing"] * 53))
    read(team, team.lead, "scorecard", 1)
    shown = listed(read(team, team.lead, "scorecard_tickets", 1, page=2))
    assert shown == [7, 8, 9]  # Ids sort as text.
    assert set(Exposure.objects.values_list("user", "ticket__key")) == {(team.lead.pk, str(n)) for n in shown}


def test_a_ticket_that_is_being_labeled_or_disputed_again_is_left_out(team):
    frozen(team, ["billing"] * 3)
    team.evaluate(team.project.gold_sets.get(), floor(0.5), predicted(["outage"] * 3))
    team.settle({2: "billing"}, final="rule")
    team.start_round()
    for agent, label in ((team.a, "billing"), (team.b, "security")):
        team.label(agent, label)
        page = read(team, team.lead, "scorecard_tickets", 1, outcome="wrong")
        assert listed(page) == [1, 3]
        assert "Left out: 1 ticket" in page
    assert not Exposure.objects.filter(ticket__key="2").exists()
    team.decide(2, "billing")
    assert listed(read(team, team.lead, "scorecard_tickets", 1)) == [1, 2, 3]


@pytest.mark.parametrize(
    ("role", "split", "opens"), [("engineer", "dev", True), ("engineer", "test", False), ("viewer", "dev", False)]
)
def test_engineers_open_dev_tickets_only_and_viewers_none(team, role, split, opens):
    gold = frozen(team, ["billing"] * 24, dev_share=0.5)
    team.evaluate(gold, floor(0.5), predicted(["billing"] * 24), split)
    user = team.add("somebody", role)
    reply = team.client(user).get(team.url("scorecard_tickets", 1))
    dev = {int(key) for key in gold.tickets.filter(split="dev").values_list("key", flat=True)}
    assert (reply.status_code, set(listed(reply.text))) == ((200, dev) if opens else (403, set()))
    assert ('class="count"' in read(team, user, "scorecard", 1)) == opens


@pytest.mark.parametrize("field", ["truth", "answer", "outcome", "slice", "question"])
def test_a_count_that_does_not_exist_is_refused_by_name(team, field):
    team.evaluate(frozen(team, ["billing"]), floor(0.5), predicted(["billing"]))
    reply = team.client(team.lead).get(team.url("scorecard_tickets", 1), {field: "nonsense"})
    assert (reply.status_code in (400, 404), "“nonsense”" in reply.text) == (True, True)
