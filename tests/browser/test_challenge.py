from playwright.sync_api import expect

from tests.support.challenges import B, O, S, judge, scored
from workspace.jobs.runner import wait_for


def test_a_lead_challenges_labels_and_reads_old_beside_new(team, page_of):
    scored(team, [S] * 3 + [B] * 17, [O] * 3 + [B] * 17, 0.6)
    page = page_of(team.lead)
    page.goto(team.url("scorecard", 1))

    page.get_by_role("link", name="Challenge gold labels").click()
    for key in ("1", "2"):
        page.get_by_role("checkbox", name=key, exact=True).check()
    page.get_by_label("Size of the sample").fill("6")
    page.get_by_role("button", name="Challenge the ticked").click()
    expect(page.get_by_text("2 gold labels of v1 challenged")).to_contain_text("among 6 controls")

    judge(team, [O] * 20)
    page.get_by_role("link", name="Overview").click()
    page.get_by_role("link", name="See what they found").click()
    expect(page.locator("[data-role=controls]")).to_contain_text("6 of 6")
    page.get_by_role("button", name="Freeze and rescore").click()
    page.wait_for_url("**/jobs/**")
    wait_for(team.project.jobs.latest("pk"))

    expect(page.locator("[data-rescored]")).to_contain_text("INCONCLUSIVE Changed")
    page.goto(team.url("challenge", 1))
    page.get_by_role("button", name="Review the rest").click()
    expect(page.get_by_text("1 gold label of v1 challenged")).to_contain_text("among 11 controls")
