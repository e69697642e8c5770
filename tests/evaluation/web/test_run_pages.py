"""The list of runs, and submitting a candidate."""

import pytest

from evaluation.actions.plans import lock_plan
from evaluation.plan import Plan
from tests.support.scored import floor, frozen, predicted, read, words
from tests.support.team import table
from workspace.jobs.runner import run_waiting_jobs

LABELS = ["billing", "security"] * 20


def locked(team, gold, plan):
    return lock_plan(team.lead, team.project, Plan.from_data(plan), gold.card.card)


def submit(team, user, **fields):
    client = team.client(user)
    reply = client.post(team.url("new_run"), {"gold_set": 1, "plan": 1, "split": "test"} | fields)
    run_waiting_jobs()
    return client.get(reply["Location"], follow=True) if reply.status_code == 302 else reply


def upload(rows):
    name, file = table(rows, "model.csv")
    file.name = name
    return file


@pytest.mark.parametrize(
    ("role", "advice"),
    [
        ("lead", "Freeze a gold set Write a plan"),
        ("engineer", "Ask a lead of this project to freeze a gold set and lock a plan."),
        ("viewer", "as soon as a lead or an engineer has evaluated a candidate"),
    ],
)
def test_the_empty_list_tells_each_role_what_to_do(team, role, advice):
    assert advice in words(read(team, team.add("somebody", role), "runs"))


def test_the_form_says_that_only_a_plan_is_missing(team):
    frozen(team, LABELS)
    assert "A run needs a locked plan" in words(read(team, team.lead, "new_run"))


@pytest.mark.parametrize(
    ("dev_share", "query", "split"), [(0.5, {}, "dev"), (0.5, {"split": "test"}, "test"), (0, {"split": "dev"}, "test")]
)
def test_the_form_starts_on_dev_where_there_is_one(team, dev_share, query, split):
    locked(team, frozen(team, LABELS, dev_share=dev_share), floor(0.5))
    form = team.client(team.lead).get(team.url("new_run"), query).context["form"]
    assert form["split"].value() == split


def test_an_upload_on_dev_leads_to_its_scorecard_and_on_to_test_without_the_file(team):
    locked(team, frozen(team, LABELS, dev_share=0.5), floor(0.5, on_pass="Ship it."))
    engineer = team.add("engineer", "engineer")

    on_dev = submit(team, engineer, split="dev", file=upload(predicted(LABELS)), name="<b>Mine</b>").text
    candidate = team.project.candidates.get()
    assert "This is exploration, and no ground to ship." in words(on_dev)
    assert "Ship it." not in on_dev
    assert "<b>Mine</b>" not in on_dev
    assert f"candidate={candidate.pk}&amp;split=test" in on_dev

    assert "The plan says: Ship it." in words(submit(team, engineer, candidate=candidate.pk).text)
    listed = words(read(team, engineer, "runs"))
    assert "2 <b>Mine</b> PASS v1 test attempt 1" in listed
    assert "1 <b>Mine</b> PASS on dev v1 dev exploration" in listed


@pytest.mark.parametrize(
    ("rows", "fields", "message"),
    [
        (None, {}, "Choose a predictions file"),
        (predicted(LABELS), {"split": "dev"}, "has no dev tickets."),
        (predicted(LABELS), {"gold_set": 9}, "Select a valid choice"),
        (predicted(LABELS[1:]), {}, "missing for ticket “40”"),
    ],
)
def test_a_run_that_cannot_be_made_says_why(team, rows, fields, message):
    locked(team, frozen(team, LABELS), floor(0.5))
    assert message in words(submit(team, team.lead, **fields, **({"file": upload(rows)} if rows else {})).text)
    assert not team.project.runs.exists()


def test_the_form_keeps_saying_what_a_test_run_commits_to_as_the_plan_is_changed(team, page_of):
    gold = frozen(team, LABELS)
    run = team.evaluate(gold, floor(0.8, attempts=3), predicted(LABELS))
    locked(team, gold, floor(0.7, attempts=4))
    page = page_of(team.lead)
    page.goto(team.url("new_run") + "?plan=1")
    assert "attempt 2 of 3 planned" in page.inner_text("#commitment")
    assert "This run cannot pass" not in page.inner_text("#commitment")

    page.get_by_label("Locked plan").select_option("2")
    page.get_by_text("attempt 2 of 4 planned").wait_for()
    assert "weakened from at least 80% to at least 70%" in page.inner_text("#commitment")
    page.get_by_label("Locked plan").select_option("1")
    page.get_by_text("attempt 2 of 3 planned").wait_for()

    page.get_by_label("Candidate", exact=True).select_option(str(run.candidate_id))
    assert not page.get_by_label("Predictions file", exact=True).is_visible()
