"""From INCONCLUSIVE, through a top-up round, to a signed record."""

import csv
import re

from playwright.sync_api import expect

from tests.browser.workbench import DIGITS, Screen
from tests.support.inconclusive import by_text, inconclusive, label_all
from tests.support.scored import floor
from workspace.jobs.runner import wait_for


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def next_step(page, team, title):
    page.goto(team.url("overview"))
    expect(page.locator(".next h2")).to_have_text(title)
    page.locator(".next").get_by_role("link").click()


def run_the_job(page, team):
    """This server has no worker."""
    page.wait_for_url(re.compile("/jobs/"))
    wait_for(team.project.jobs.latest("pk"))
    page.reload()


def test_from_inconclusive_through_a_top_up_to_a_signed_record(team, page_of, tmp_path):
    # 24 of 24 bound the accuracy at 85.8%.
    inconclusive(team, labeled=32, unlabeled=60, plan=floor(0.86), wrong=(), dev_share=0.25)
    lead = page_of(team.lead)
    next_step(lead, team, "Read the verdict")
    expect(lead.locator("#verdict .word strong")).to_have_text("INCONCLUSIVE")
    more = int(re.match(r"\d+", lead.locator("#advice h2").inner_text())[0])
    click(lead, "Start the top-up")
    expect(lead.get_by_text(f"Round 1 has started with {more} tickets, all for the test.")).to_be_visible()
    expect(lead.locator(".next h2")).to_have_text("Let the top-up finish")

    agent = Screen(page_of(team.a), team.url("label"))
    disputed = agent.answer(DIGITS["security"])
    agent.saved()
    agent.page.close()
    label_all(team)
    next_step(lead, team, "Decide 1 dispute")
    bench = Screen(lead, lead.get_by_role("link", name="Adjudicate").get_attribute("href"))
    assert bench.answer(DIGITS[by_text(disputed)], "l") == disputed
    expect(bench["idle-title"]).to_have_text("No dispute waits for you here")
    bench.saved()

    next_step(lead, team, "Freeze a new version")
    expect(lead.get_by_text(f"Preview: {24 + more} test and 8 dev tickets")).to_be_visible()
    click(lead, "Freeze")
    run_the_job(lead, team)

    next_step(lead, team, "Run “file” again")
    with lead.expect_download() as download:
        click(lead, f"Download the {more} tickets")
    with download.value.path().open(encoding="utf-8-sig") as file:
        rows = [f"{ticket['id']},{by_text(ticket['text'])}" for ticket in csv.DictReader(file)]
    (tmp_path / "rest.csv").write_text("\n".join(["id,label", *rows]))
    lead.get_by_label("Predictions file").set_input_files(tmp_path / "rest.csv")
    click(lead, "Evaluate on test")
    run_the_job(lead, team)
    expect(lead.locator("#verdict .word strong")).to_have_text("PASS")

    click(lead, "Sign a decision", "link")
    lead.get_by_label("Ship", exact=True).check()
    click(lead, "Sign as lead")
    expect(lead.locator("#decision")).to_contain_text("Ship. The verdict is PASS.")

    viewer = page_of(team.add("viewer", "viewer"))
    viewer.goto(team.url("overview"))
    click(viewer, "Decisions", "link")
    click(viewer, "file", "link")
    with viewer.expect_download() as download:
        click(viewer, "HTML", "link")
    download.value.save_as(tmp_path / "record.html")
    viewer.goto((tmp_path / "record.html").as_uri())
    expect(viewer.get_by_role("cell", name=f"{24 + more} of {24 + more}")).to_be_visible()
    expect(viewer.get_by_text("This is run 2: attempt 2")).to_be_visible()
