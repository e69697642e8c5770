from playwright.sync_api import expect

from tests.support.inconclusive import inconclusive
from tests.support.scored import floor


def test_a_lead_is_led_through_provenance_and_checks_to_a_signed_record(team, page_of):
    inconclusive(team, plan=floor(0.9, provenance=["model_hash"], checklist=["The rollback was tried"]))
    page = page_of(team.lead)
    page.goto(team.url("scorecard", 1))
    page.get_by_role("link", name="Sign a decision").click()
    page.get_by_role("link", name="State the provenance").click()
    page.get_by_label("Model hash").fill("ab12" * 16 + "  model.bin")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Sign a decision").click()
    page.get_by_label("Ship", exact=True).check()
    page.get_by_role("button", name="Sign as").click()
    expect(page.get_by_role("alert")).to_contain_text("Not ticked: The rollback was tried")

    page.get_by_label("The rollback was tried").check()
    page.get_by_role("button", name="Sign as").click()

    expect(page.get_by_role("row", name="The rollback was tried Yes")).to_be_visible()
    expect(page.get_by_role("row", name="Model hash")).to_contain_text("ab12" * 16)
