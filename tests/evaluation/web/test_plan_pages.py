import json

import pytest

from evaluation.actions.plans import lock_plan
from evaluation.plan import Plan
from labeling.actions.cards import publish_card
from labeling.queries.cards import current_card
from tests.labeling.actions.test_cards import URGENCY, card

RECALL = {"metric": "recall", "label": "security", "at_least": 0.9}
PRICED = {
    "threshold": "tune",
    "costs": {
        "abstain": 3,
        "wrong": 6,
        "rules": [{"truth": "security", "cost": 120}, {"answer": "security", "cost": 10}],
    },
    "criteria": [RECALL | {"label": "each", "exclude": ["billing"]}],
    "on_pass": "<b>Ship</b>",
}


def lock(team, data):
    return lock_plan(team.lead, team.project, Plan.from_data(data), current_card(team.project).card)


def opened(team, query=""):
    return team.client(team.lead).get(team.url("new_plan") + query).context["document"]


def post(team, document, step="lock", **fields):
    return team.client(team.lead).post(team.url("new_plan"), {"step": step, "document": json.dumps(document)} | fields)


def test_a_viewer_reads_a_plan_in_plain_words_and_downloads_it(team):
    version, client = lock(team, PRICED), team.client(team.add("manager", "viewer"))
    page = client.get(team.url("plan", 1)).text
    for words in ("Recall of each label without Billing", "at least 90%", "0.077", "&lt;b&gt;Ship", version.digest):
        assert words in page
    assert "Make the next version" not in page
    assert team.url("plan", 1) in client.get(team.url("plans")).text
    assert Plan.read(client.get(team.url("plan_yaml", 1)).content, "plan.yaml").digest() == version.digest
    assert client.get(team.url("new_plan")).status_code == 403


def test_an_agent_sees_no_plan(team):
    lock(team, PRICED)
    for url in (team.url("plans"), team.url("plan", 1), team.url("plan_yaml", 1), team.url("new_plan")):
        assert team.client(team.a).get(url).status_code == 403


def test_a_plan_stays_readable_after_its_label_left_the_card(team):
    lock(team, PRICED)
    publish_card(team.lead, team.project, card(["outage", "billing"]))
    assert "“security” is not a label" in team.client(team.lead).get(team.url("plan", 1)).text


@pytest.mark.parametrize("more", [[], [URGENCY]])
def test_the_starting_plan_can_be_locked_as_it_is_and_leads_on_to_a_run(team, more):
    publish_card(team.lead, team.project, card(more=more, billing={"name": "Money"}))
    assert post(team, opened(team)).json() == {"next": team.url("new_run")}
    assert len(team.project.plans.get().plan.criteria) == 2 + 2 * len(more)


def test_the_editor_starts_from_the_chosen_version_or_else_the_latest(team):
    for floor in (0.07, 0.925):
        lock(team, {"criteria": [RECALL | {"at_least": floor}]})
    floors = [opened(team, query)["criteria"][0]["at_least"] for query in ("?from=1", "", "?from=x")]
    assert floors == ["7", "92.5", "92.5"]


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"criteria": [{"metric": "accuracy", "at_least": "120"}]}, "criteria › 1 › at_least"),
        ({"abstaining": "below", "threshold": ""}, "threshold"),
        ({"priced": "yes", "costs": {"wrong": "", "abstain": "", "rules": []}}, "costs › abstain"),
        ({"criteria": [{"metric": "cost", "at_most": "2"}]}, "Criterion 1"),
    ],
)
def test_an_incomplete_form_is_refused_with_the_place(team, fields, place):
    assert post(team, opened(team) | fields).json()["error"]["problems"][0]["message"].startswith(f"{place}: ")
    assert not team.project.plans.exists()


@pytest.mark.parametrize(("split", "is_hindsight"), [("test", True), ("dev", False)])
def test_weakening_a_plan_takes_a_confirmation_after_a_test_run_only(team, split, is_hindsight):
    team.import_tickets(20)
    team.settle(dict.fromkeys(range(1, 21), "security"))
    predictions = [{"id": n, "label": "security"} for n in range(1, 21)]
    team.evaluate(team.freeze(dev_share=0.5), {"criteria": [RECALL]}, predictions, split)
    document = opened(team)
    document["criteria"][0]["at_least"] = "60"
    sentence = "weakened from at least 90% to at least 60%"
    assert (sentence in post(team, document, "preview").json()["html"]) is is_hindsight
    reply = post(team, document).json()
    if is_hindsight:
        assert sentence in reply["error"]["problems"][0]["message"]
        assert team.project.plans.count() == 1
        post(team, document, confirm=reply["confirm"])
    assert team.project.plans.get(number=2).plan.criteria[0].at_least == 0.6
