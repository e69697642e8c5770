"""Baselines, the fallback and answers by expected cost, as the pages show them."""

import json
import re
from html import unescape

from evaluation.plan import Plan
from evaluation.plan_form import as_form
from evaluation.queries.disclosure import disclosed
from tests.support.scored import floor, frozen, predicted, read, table_rows, words

LABELS = ["billing"] * 30 + ["outage"] * 30


def rules(keywords, label="billing", **rest):
    return {"kind": "rules", "rules": [{"label": label, "keywords": keywords}], **rest}


def test_a_baseline_that_passes_is_announced_with_the_verdict_and_its_name_stays_text(team):
    plan = floor(0.3, baselines=[rules("ticket", name="<b>All</b>")])
    team.evaluate(frozen(team, LABELS), plan, predicted(LABELS))
    html = read(team, team.add("viewer", "viewer"), "scorecard", 1)
    assert "A baseline is enough: “<b>All</b>” meets" in unescape(html[: html.index('id="criteria"')])
    assert "<b>All</b>" not in html
    assert table_rows(html, "data-baseline")["<b>All</b>"].endswith("60 of 60 50.0% 30 of 60 PASS")


def test_a_rule_that_picks_out_one_test_ticket_does_not_tell_an_engineer_its_label(team):
    gold = frozen(team, LABELS)
    for label in ("billing", "outage"):
        team.evaluate(gold, floor(0.5, baselines=[rules("7", label)]), predicted(LABELS))

    def figures(role):
        found = [disclosed(run, role)["baselines"][2] for run in team.project.runs.all()]
        return [(row["criteria"], row["questions"], row["reason"]) for row in found]

    assert figures("lead")[0] != figures("lead")[1]
    assert figures("engineer")[0] == figures("engineer")[1]
    assert (
        "Withheld"
        in table_rows(read(team, team.add("e", "engineer"), "scorecard", 1), "data-baseline")["Keyword rules"]
    )


def test_every_count_opens_that_many_tickets_with_a_fallback_and_answers_by_cost(team):
    # The last 20 are called billing with a 40% chance of an outage, whose dear miss makes outage the cheaper answer.
    rows = [
        row
        | {
            "latency_ms": 900 if row["id"] % 5 == 0 else 10,
            "p_security": 0,
            "p_billing": 1 - chance,
            "p_outage": chance,
        }
        for row, chance in zip(predicted(["billing"] * 60), [0] * 40 + [0.4] * 20, strict=True)
    ]
    costs = {"abstain": 3, "wrong": 2, "rules": [{"truth": "outage", "cost": 50}]}
    plan = floor(0.5, costs=costs, threshold="least_cost", deadline_ms=500, fallback="Keyword rules")
    plan["criteria"].append({"metric": "fallback_share", "at_most": 0.5})
    team.evaluate(frozen(team, LABELS), plan | {"baselines": [rules("5, 10, 35")]}, rows)

    html, client = read(team, team.lead, "scorecard", 1), team.client(team.lead)
    assert table_rows(html, "data-slice")["all"] == "All tickets 40 66.7% 8 13.3% 0 0.0% 12 20.0% 60"
    assert "12 answered after the deadline of 500 ms. The fallback got 1 wrong." in words(html)
    for address, count in set(re.findall(r'<a class="count" href="([^"]*)">(\d+)</a>', html)):
        assert f"<h1>{count} test ticket" in client.get(unescape(address)).text
    listed = words(read(team, team.lead, "scorecard_tickets", 1))
    assert "Ticket 35 Outage Imported, made by people BillingFell back" in listed
    assert "Ticket 41 Outage Imported, made by people OutageIn place of Billing" in listed


def test_the_editor_tries_rules_on_dev_and_on_no_test_ticket(team):
    gold = frozen(team, LABELS, dev_share=0.3)
    billing = gold.tickets.filter(labels__contains="billing").values_list("key", flat=True)
    keywords = [*billing.filter(split="test")[:5], *billing.filter(split="dev")[:2]]
    document = as_form(Plan.from_data(floor(0.5, baselines=[rules(keywords)])), gold.card.card)
    document["baselines"][0].pop("mapping")
    reply = team.client(team.lead).post(team.url("new_plan"), {"step": "preview", "document": json.dumps(document)})
    assert "Keyword rules 2 0 16" in words(reply.json()["trial"].replace("><", "> <"))
