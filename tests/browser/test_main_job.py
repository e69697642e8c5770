"""The whole job in the browser, against the real server, from an empty installation to a scorecard."""

import re
import zipfile

from playwright.sync_api import expect

from tests.browser.workbench import Screen
from tests.support.installation import Installation

PASSWORD = "a long enough password"
TICKETS = {
    **{f"b{n}": (f"Invoice {n} is wrong", "1") for n in range(8)},
    **{f"o{n}": (f"Server {n} is down", "2") for n in range(6)},
    "both": ("The site is down and I was billed for it", "12"),
}
DISPUTED = "Server 0 is down"


def set_password(page, link):
    page.goto(link)
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def next_step(page, project, name):
    page.goto(project)
    page.locator(".next").get_by_role("link", name=name).click()


def write_card(page):
    page.locator("[data-field=task]").fill("Route each ticket to a queue.")
    for row, name in (("Label 1", "Billing"), ("Label 2", "Outage")):
        page.get_by_role("group", name=row, exact=True).get_by_label("Name").fill(name)
    page.get_by_role("group", name="Rank 2", exact=True).get_by_role("button", name=re.compile("up", re.I)).click()
    click(page, "Review and publish")
    click(page, "Publish")


def label_everything(page, project, keys_for):
    screen = Screen(page, project)
    for _ in TICKETS:
        text = screen.text()
        screen.press(*keys_for[text])
        if len(keys_for[text]) == 2:
            expect(page.get_by_text("Outage outranks Billing")).to_be_visible()
        screen.press("Enter")
    expect(screen["idle-title"]).to_have_text("Nothing is left for you to label")
    screen.saved()


def test_from_an_empty_installation_to_a_scorecard(new_page, tmp_path):
    rows = [f"{key},{text},{'chat' if key < 'b4' else 'mail'}" for key, (text, _) in TICKETS.items()]
    (tmp_path / "tickets.csv").write_text("\n".join(["id,text,channel", *rows]))
    answers = {key: "outage" if "2" in keys else "billing" for key, (_, keys) in TICKETS.items()}
    answers |= {"b0": "", "b1": "abstain", "o1": "billing"}
    (tmp_path / "model.csv").write_text("\n".join(["id,label", *map(",".join, answers.items())]))
    goldgate, lead = Installation(tmp_path / "home"), new_page()

    with goldgate.serving() as server:
        set_password(lead, server["first_account"])
        lead.get_by_label("Username").fill("lead")
        click(lead, "Create account")
        lead.get_by_label("Project name").fill("Ticket routing")
        click(lead, "Create project")
        project = f"{server['url']}/projects/ticket-routing/"

        next_step(lead, project, "Write the card")
        write_card(lead)
        lead.locator(".next").get_by_role("link", name="Import tickets").click()
        lead.get_by_label("Tickets file").set_input_files(tmp_path / "tickets.csv")
        click(lead, "Import")
        expect(lead.get_by_text("15 rows imported, 0 skipped.")).to_be_visible()
        click(lead, "Choose shown and slice columns", "link")
        lead.get_by_label("Slice by channel").check()
        click(lead, "Save columns")

        next_step(lead, project, "Add agents")
        agents = [new_page(), new_page()]
        for number, agent in enumerate(agents):
            lead.get_by_label("Username").fill(f"agent-{number}")
            click(lead, "Add member")
            set_password(agent, lead.get_by_label(f"Send this link to agent-{number}").input_value())
            click(agent, "Set password")
            expect(agent.get_by_role("link", name="Ticket routing")).to_be_visible()
        next_step(lead, project, "Start a round")
        click(lead, "Start the round")
        expect(lead.get_by_text("Round 1 has started with 15 tickets.")).to_be_visible()

        keys_for = dict(TICKETS.values())
        label_everything(agents[0], project, keys_for)
        label_everything(agents[1], project, keys_for | {DISPUTED: "1"})
        lead.get_by_role("navigation").get_by_role("link", name="Agreement").click()
        expect(lead.get_by_text("14 agreed, 1 disputed")).to_be_visible()

        next_step(lead, project, "Go to disputes")
        screen = Screen(lead, server["url"] + lead.get_by_role("link", name="Adjudicate").get_attribute("href"))
        assert screen.answer("2", "l") == DISPUTED
        expect(screen["idle-title"]).to_have_text("No dispute waits for you here")
        screen.saved()

        next_step(lead, project, "Freeze a gold set")
        lead.get_by_label("Dev share").fill("0")
        click(lead, "Freeze")
        expect(lead.get_by_role("link", name="15 in test")).to_be_visible()
        click(lead, "Export with all labels")
        with lead.expect_download() as download:
            click(lead, "Download the zip", "link")
        zipfile.ZipFile(download.value.path()).extractall(tmp_path / "export")
        digest = goldgate.json("verify", tmp_path / "export")["digest"]

        next_step(lead, project, "Write a plan")
        for row, floor in (("Criterion 1", "60"), ("Criterion 2", "50")):
            lead.get_by_role("group", name=row, exact=True).locator("[data-field=at_least]").fill(floor)
        click(lead, "Lock the plan")
        lead.get_by_label("Predictions file", exact=True).set_input_files(tmp_path / "model.csv")
        click(lead, "Evaluate")

        # 12 of 13 answers are right and 13 of 15 tickets answered: the exact lower bounds are 64.0% and 59.5%.
        expect(lead.get_by_role("heading", name="model", exact=True)).to_be_visible()
        expect(lead.locator("#verdict .word strong")).to_have_text("PASS")
        for name, counts in (("all", (15, 12, 1, 2)), ("channel=chat", (4, 2, 0, 2))):
            for kind, count in zip(("total", "correct", "wrong", "abstained"), counts, strict=True):
                cell = lead.locator(f'tr[data-slice="{name}"] [data-count={kind}]')
                assert cell.inner_text().split()[0] == str(count)
        assert digest in lead.content()
