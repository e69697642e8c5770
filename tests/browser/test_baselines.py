from playwright.sync_api import expect

from evaluation.plan import Plan
from tests.browser.test_editors import press, row, upload
from tests.support.scored import floor, frozen


def test_a_lead_writes_rules_sees_them_tried_on_dev_and_makes_them_the_fallback(team, page_of):
    frozen(team, ["billing"] * 20, dev_share=0.3)
    page = page_of(team.lead)
    page.goto(team.url("new_plan"))
    press(page, "Add: keyword rules")
    rule = row(page, "Rule 1")
    rule.get_by_label("Gives").select_option(label="Billing")
    rule.get_by_label("Or this pattern").fill("tick(")
    expect(page.locator("[data-shows=trial]")).to_contain_text(
        "Baseline 1, Rule 1, Or this pattern: This is not an RE2"
    )
    rule.get_by_label("Or this pattern").fill("tick(et)")
    expect(page.locator(".trial .route").first.locator("> *")).to_have_text(["/tick(et)/ → Billing", "6", "0", "0", ""])
    page.get_by_label("Deadline").fill("800")
    page.locator("[data-field=fallback]").select_option(label="Keyword rules")
    press(page, "Lock the plan")
    page.wait_for_url(f"**{team.url('new_run')}*")
    locked = team.project.plans.get().document
    assert locked["baselines"] == [{"kind": "rules", "rules": [{"label": "billing", "pattern": "tick(et)"}]}]
    assert (locked["deadline_ms"], locked["fallback"]) == (800, "Keyword rules")


def test_every_kind_of_baseline_survives_the_form(team, page_of):
    baselines = [
        {"kind": "rules", "name": "R", "rules": [{"label": "outage", "keywords": ["a b", "c"]}], "default": "billing"},
        {"kind": "column", "column": "today", "mapping": {"Ops": "outage"}},
        {"kind": "trained", "threshold": 0.7, "question": "queue"},
    ]
    costs = {"abstain": 1, "wrong": 2}
    plan = Plan.from_data(floor(0.5, baselines=baselines, fallback="R", threshold="least_cost", costs=costs))
    page = page_of(team.lead)
    page.goto(team.url("new_plan"))
    upload(page, plan)
    expect(page.locator("[data-shows=trial]")).to_contain_text("cannot be tried yet")
    press(page, "Lock the plan")
    page.wait_for_url(f"**{team.url('new_run')}*")
    assert team.project.plans.get().document == plan.as_data()
