from playwright.sync_api import expect


def test_the_preview_arrives_after_the_form_and_bars_a_freeze_that_would_be_refused(team, page_of):
    team.import_tickets(2)
    team.import_labels([{"id": 1, "rater": label, "label": label} for label in ("billing", "outage")])
    team.settle({2: "billing"})
    page = page_of(team.lead)
    page.goto(team.url("freeze"))
    freeze = page.get_by_role("button", name="Freeze", exact=True)
    expect(page.get_by_role("alert")).to_contain_text("1 dispute must be decided first")
    expect(freeze).to_be_disabled()

    page.get_by_label("Leave open disputes out").check()

    expect(page.get_by_role("row", name="Disputed and not decided 1")).to_be_visible()
    expect(freeze).to_be_enabled()
