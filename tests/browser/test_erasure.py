from playwright.sync_api import expect

from workspace.jobs.runner import run_waiting_jobs


def test_a_lead_erases_a_requesters_tickets(team, page_of):
    rows = [{"id": n, "text": f"Ticket {n}", "requester": f"customer-{n % 2}@example.com"} for n in range(5)]
    team.import_tickets(rows)
    page = page_of(team.lead)
    page.goto(team.url("tickets"))

    page.get_by_role("link", name="Erase").click()
    expect(page.get_by_role("checkbox", name="requester")).to_be_checked()
    page.get_by_label("Find tickets by").select_option("requester")
    page.get_by_label("Equal to").fill("customer-1@example.com")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Erase 2 tickets for good").click()
    page.wait_for_url("**/jobs/*/")
    run_waiting_jobs()

    expect(page.get_by_role("heading", name="Erasure 1")).to_be_visible(timeout=15_000)
    assert sorted(ticket.key for ticket in team.project.tickets.all()) == ["0", "2", "4"]
