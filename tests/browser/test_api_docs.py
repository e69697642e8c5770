from playwright.sync_api import expect

from tests.support.api import Api


def test_a_request_is_tried_from_the_docs_page_which_loads_nothing_from_elsewhere(team, page_of, live_server):
    page, asked = page_of(team.lead), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/docs/")

    page.get_by_role("button", name="Authorize", exact=True).click()
    page.get_by_label("auth-bearer-value").fill(Api(team.a).token)
    page.get_by_role("button", name="Apply credentials").click()
    page.get_by_text("Close", exact=True).click()
    page.get_by_text("List the caller's projects").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()

    expect(page.locator(".live-responses-table")).to_contain_text('"role": "agent"')
    assert [url for url in asked if not url.startswith(live_server.url)] == []
