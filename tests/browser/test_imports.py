from playwright.sync_api import expect

from workspace.jobs.runner import run_waiting_jobs

DROP = """([name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([content], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_a_lead_drops_a_file_corrects_its_preview_and_imports_the_good_rows(team, page_of):
    page = page_of(team.lead)

    def run(button):
        page.get_by_role("button", name=button, exact=True).click()
        expect(page.get_by_text("Waiting for its turn")).to_be_visible()
        run_waiting_jobs()

    page.goto(team.url("import_tickets"))
    page.evaluate(DROP, ["export.csv", "id,Frage,date\n1,<p>Não &amp; nunca</p>,02/03/2024\n2,Obrigado,ontem"])
    page.get_by_label("Text", exact=True).select_option("Frage")
    expect(page.get_by_role("cell", name="<p>Não &amp; nunca</p>")).to_be_visible()
    page.get_by_label("The text is HTML").check()
    expect(page.get_by_role("cell", name="Não & nunca")).to_be_visible()
    page.get_by_label("Date order").select_option("day-first")
    expect(page.get_by_role("cell", name="2 Mar 2024")).to_be_visible()
    run("Import")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the problems").click()
    run("Import the 1 good row alone")

    expect(page.get_by_text("1 row imported, 0 skipped, 1 rejected.")).to_be_visible()
    assert "3,2,“ontem” is not a date" in download.value.path().read_text("utf-8")
    assert list(team.project.tickets.values_list("key", "text")) == [("1", "Não & nunca")]


def test_enter_after_a_raters_name_previews_and_imports_nothing(team, page_of):
    team.import_tickets(1)
    page = page_of(team.lead)
    page.goto(team.url("import_labels"))
    page.evaluate(DROP, ["mine.csv", "id,label\n1,billing"])

    page.get_by_label("Or the one rater's name").fill("Rater 7")
    with page.expect_navigation():
        page.keyboard.press("Enter")

    expect(page.get_by_role("cell", name="Rater 7")).to_be_visible()
    assert not team.project.jobs.filter(kind="import_labels").exists()
