"""A comparison round, from the upload of two files to the verdict."""

from playwright.sync_api import expect

from tests.browser.test_top_up import click
from tests.browser.workbench import DIGITS, Screen
from tests.support.designed import erring, import_pool, label_all, true_label
from workspace.jobs.runner import wait_for

POOL = range(1, 301)


def run_the_job(page, team):
    """This server has no worker. The page moves on by itself."""
    page.wait_for_url("**/jobs/**")
    wait_for(team.project.jobs.latest("pk"))
    page.wait_for_url(lambda url: "/jobs/" not in url)


def test_a_comparison_round_from_upload_to_verdict(team, page_of, tmp_path):
    import_pool(team, POOL)
    lead = page_of(team.lead)
    lead.goto(team.url("overview"))
    for name, wrong in (("old", range(1, 15)), ("new", range(14, 16))):
        file = tmp_path / f"{name}.csv"
        file.write_text("\n".join(["id,label", *(f"{key},{label}" for key, label in erring(POOL, wrong).items())]))
        click(lead, "Designs", "link")
        lead.get_by_label("Predictions file").set_input_files(file)
        click(lead, "Store the predictions")
        run_the_job(lead, team)
        expect(lead.get_by_text(f"“{name}” answers 300 of the 300 tickets that need labels.")).to_be_visible()

    click(lead, "Design a round", "link")
    click(lead, "Preview")
    expect(lead.locator("#advice h2")).to_have_text("One label here tells as much as 21 drawn at random")
    click(lead, "Start the round")
    expect(lead.get_by_text("Round 1 has started with 14 tickets.")).to_be_visible()

    agent = Screen(page_of(team.a), team.url("label"))
    for word in ("omparison", "tratum", "esign"):
        assert word not in agent.page.content()
    agent.answer(DIGITS[true_label(agent.text())])
    agent.saved()
    agent.page.close()
    label_all(team)

    lead.reload()
    click(lead, "Freeze a gold set", "link")
    expect(lead.get_by_text("A comparison set.")).to_be_visible()
    click(lead, "Freeze")
    run_the_job(lead, team)
    click(lead, "Judge the comparison", "link")
    click(lead, "Judge the comparison")
    run_the_job(lead, team)

    expect(lead.locator("#verdict .word strong")).to_have_text("PASS")
    expect(lead.locator("#criteria b")).to_contain_text("+4.0")  # 13 fixed and 1 broken, of 300
    expect(lead.locator("[data-figure=fixed] b")).to_have_text("13")
    expect(lead.locator("#design")).to_contain_text("The two differ on 4.7% of 300 tickets")
