from playwright.sync_api import expect

from workspace.models import Project


def delete(page):
    page.goto("/")
    page.get_by_role("link", name="Delete routing").click()
    page.get_by_label("Type the project's name").fill("routing")
    page.get_by_role("button", name="Delete project").click()


def test_a_lead_deletes_restores_and_destroys_a_project(team, page_of):
    team.import_tickets(3)
    page = page_of(team.lead)

    delete(page)
    expect(page.get_by_role("link", name="routing", exact=True)).to_have_count(0)
    page.get_by_role("link", name="Restore routing").click()
    page.get_by_role("button", name="Restore project").click()
    expect(page).to_have_url(team.url("overview"))

    delete(page)
    page.get_by_role("link", name="Destroy routing").click()
    expect(page.get_by_text("Its 3 tickets will be removed")).to_be_visible()
    page.get_by_label("Type the project's name").fill("routing")
    page.get_by_role("button", name="Destroy for good").click()
    expect(page.get_by_text("“routing” is destroyed.")).to_be_visible()
    assert not Project.with_deleted.exists()
