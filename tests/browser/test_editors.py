import pytest
from django.urls import reverse
from playwright.sync_api import expect

from evaluation.plan import Plan
from labeling.actions.cards import publish_card, save_draft
from labeling.card import Card
from labeling.queries.cards import current_card
from labeling.queries.drafts import draft_card
from tests.labeling.actions.test_cards import URGENCY, card
from workspace.actions.projects import create_project

FULL_CARD = {
    "task": "Route <b>tickets</b>.\nAll of them.",
    "consumer": "The desk.",
    "unit": "One message.",
    "ground_truth": "A senior agent.",
    "questions": [
        {
            "key": "queue",
            "prompt": "Which?",
            "precedence": ["1", "no"],
            "labels": [{"key": "no", "name": "No", "definition": "D", "examples": ["a\nb"], "aliases": ["n"]}, "1"],
            "tiebreaks": [{"between": ["1", "no"], "rule": "Ask."}],
        },
        URGENCY | {"scale": "ordinal"},
    ],
    "out_of_scope": {"max_characters": 900, "reasons": ["Spam, or ads"], "aliases": ["other"]},
    "abstention": {"behavior": "It waits.", "aliases": []},
}
COSTS = {
    "unit": "minutes",
    "call": 0.25,
    "abstain": 2,
    "wrong": 7,
    "rules": [{"truth": ["Security", "out_of_scope"], "cost": 80}, {"answer": ["security", "outage"], "cost": 9}],
}
ONE_QUESTION_PLAN = {
    "name": "Everything",
    "attempts": 3,
    "proportions": "wilson",
    "threshold": "tune",
    "costs": COSTS,
    "criteria": [
        {"metric": "cost", "at_most": 1.75},
        {"metric": "recall", "label": "each", "exclude": ["outage", "billing"], "at_least": 0.07},
        {"metric": "abstention_rate", "question": "queue", "slice": "channel=a=b", "at_least": 0, "at_most": 0.293},
        {"metric": "errors", "truth": "security", "answer": "billing", "slice": "gold.source=agreed", "at_most": 0},
        {"metric": "latency_p95", "slice": "gold.label=outage", "at_most": 1200},
        {"metric": "accuracy", "change": True, "slice": "training.channel=unseen", "at_least": -0.01},
        {"metric": "cost", "change": True, "relative": True, "at_most": 0.1},
        {"metric": "long_blocks", "duration": "90s", "merge": "1h", "at_least": 0.8},
    ],
    "check_leakage": True,
    "drift": {"psi": 0.3, "abstention": "7%"},
    "stability": {"group": "thread", "time": "sent"},
    "groups": {"column": "user", "days": 9},
    "provenance": ["model_hash", "prompt"],
    "checklist": ["Rollback: tried", "Read the errors"],
    "on_pass": "Ship.",
    "on_inconclusive": "Label more.",
    "on_fail": "Stop.",
}
TWO_QUESTION_PLAN = {
    "threshold": 0.6,
    "questions": {"queue": {"threshold": "tune", "costs": COSTS}, "urgency": {"threshold": 0}},
    "criteria": [
        {"metric": "f1", "question": "urgency", "label": "high", "at_least": 0.8},
        {"metric": "latency_p50", "at_most": 300},
    ],
}


def row(scope, name):
    return scope.get_by_role("group", name=name, exact=True)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def upload(page, document):
    file = {"name": "file.yaml", "mimeType": "text/yaml", "buffer": document.as_yaml().encode()}
    page.get_by_label("Import YAML or JSON").set_input_files(file)
    expect(page.locator("[data-status]")).to_contain_text("file.yaml")


def test_a_lead_writes_a_first_card_and_a_refusal_loses_nothing(team, page_of):
    project, page = create_project(team.lead, "fresh"), page_of(team.lead)
    page.goto(reverse("edit_card", args=["fresh"]))
    press(page, "Add a label")
    page.keyboard.type("Account access\n")
    row(page, "Label 1").get_by_label("Name").fill("Billing")
    row(page, "Rank 3").get_by_label("Move up").focus()
    page.keyboard.type("\n\n")
    press(page, "Add a tie-break")
    tiebreak = row(page, "Tie-break 1")
    tiebreak.locator("select").first.select_option(label="Billing")
    tiebreak.locator("select").last.select_option(label="Account access")
    tiebreak.get_by_label("Rule").fill("Money first.")
    press(page, "Review and publish")
    expect(row(page, "Label 2")).to_contain_text("Give it a name.")
    expect(page.locator("[data-field=task]")).to_have_accessible_description("This is required.")

    page.locator("[data-field=task]").fill("Route tickets.")
    press(row(page, "Label 2"), "Remove")
    press(page, "Review and publish")
    press(page, "Publish")
    page.wait_for_url(f"**{reverse('overview', args=['fresh'])}")
    assert current_card(project).card.as_data()["questions"] == [
        {
            "key": "queue",
            "precedence": ["account_access", "billing"],
            "labels": [{"key": "billing", "name": "Billing"}, {"key": "account_access", "name": "Account access"}],
            "tiebreaks": [{"between": ["billing", "account_access"], "rule": "Money first."}],
        }
    ]


def test_every_field_of_an_imported_card_survives_the_form_an_undo_and_a_lost_connection(team, page_of):
    page = page_of(team.lead)
    page.goto(team.url("edit_card") + "?question=queue&first=billing&second=outage")
    expect(row(page, "Tie-break 1").get_by_label("Rule")).to_be_focused()
    upload(page, Card.from_data(FULL_CARD))
    press(row(row(page, "Question 1"), "Label 2"), "Remove")
    expect(row(page, "Rank 2")).to_be_hidden()
    press(page, "Undo")
    page.context.set_offline(True)
    press(page, "Review and publish")
    expect(page.get_by_role("alert")).to_contain_text("Nothing typed here is lost")
    page.context.set_offline(False)
    press(page, "Review and publish")
    page.wait_for_url("**/publish/")
    assert draft_card(team.project) == Card.from_data(FULL_CARD)


def test_a_lead_adds_a_question_and_can_replace_a_draft_saved_meanwhile(team, page_of):
    page = page_of(team.lead)
    page.goto(team.url("edit_card"))
    press(page, "Add a question")
    page.keyboard.type("Urgency")
    for position, name in enumerate(["Low", "High"], 1):
        row(row(page, "Question 2"), f"Label {position}").get_by_label("Name").fill(name)
    save_draft(team.add("second", "lead"), team.project, card(billing={"definition": "Theirs."}), card().digest())
    press(page, "Save the draft")
    expect(page.get_by_role("alert")).to_contain_text("Definition of Billing")
    press(page, "Save mine in its place")
    expect(page.locator(".notice.success")).to_be_visible()
    labels = [{"key": "low", "name": "Low"}, {"key": "high", "name": "High"}]
    assert draft_card(team.project) == card(more=[{"key": "urgency", "labels": labels}])


@pytest.mark.parametrize(("more", "data"), [([], ONE_QUESTION_PLAN), ([URGENCY], TWO_QUESTION_PLAN)])
def test_every_field_of_an_imported_plan_survives_the_form(team, page_of, more, data):
    publish_card(team.lead, team.project, card(more=more, billing={"name": "Money"}))
    page, plan = page_of(team.lead), Plan.from_data(data)
    page.goto(team.url("new_plan"))
    upload(page, plan)
    expect(page.locator(".cost-grid")).to_contain_text("0.101")
    press(page, "Lock the plan")
    page.wait_for_url(f"**{team.url('new_run')}*")
    assert team.project.plans.get().document == plan.as_data()


def test_a_criterion_keeps_only_the_qualifiers_that_its_metric_takes(team, page_of):
    page = page_of(team.lead)
    page.goto(team.url("new_plan"))
    press(page, "Add a blocker")
    third = row(page, "Criterion 3")
    third.locator("[data-field=truth]").select_option(label="Security")
    third.locator("[data-field=metric]").select_option(label="Recall")
    expect(third).to_contain_text("Abstaining is a miss.")
    third.locator("[data-field=label]").select_option(label="Outage")
    third.locator("[data-field=slice_column]").select_option(label="By how it was settled")
    third.get_by_label("At least").fill("85")
    expect(page.locator("[data-preview]").first).to_contain_text("Criterion 3: Nothing is at least 85%")
    press(page, "Lock the plan")
    expect(third).to_contain_text("Nothing is at least 85% and at most 0%.")
    third.get_by_label("At most").fill("")
    press(page, "Lock the plan")
    page.wait_for_url(f"**{team.url('new_run')}*")
    locked = team.project.plans.get().document["criteria"][2]
    assert locked == {"metric": "recall", "label": "outage", "slice": "gold.source=agreed", "at_least": 0.85}
