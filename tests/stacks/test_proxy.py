"""Chromium, through nginx with TLS, to `goldgate serve` under /labels/."""

import json
import zipfile
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.workbench import Screen
from tests.commands.examples import Example
from tests.stacks.nginx import HOST, Nginx
from tests.stacks.visitor import PASSWORD
from tests.support.installation import Installation
from tests.support.servers import free_port


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@contextmanager
def deployed(home, setting):
    port = free_port()
    with Nginx.running(upstream=port) as nginx:
        goldgate = Installation(home, {"GOLDGATE_URL": setting.format(host=HOST, port=nginx.port)})
        with goldgate.started("serve", "--port", port, "--workers", 1, "--json") as server:
            yield nginx, goldgate, json.loads(server.first_line())


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def test_a_lead_works_under_a_path_on_another_port(new_page, home, tmp_path):
    page, asked, failed = new_page(ignore_https_errors=True), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("response", lambda reply: reply.status >= 400 and failed.append(reply.url))

    with deployed(home, "https://{host}:{port}/labels/") as (nginx, goldgate, printed):
        site = f"{nginx.origin}/labels"
        assert printed["url"] == site
        example = Example(goldgate, tmp_path)
        example.freeze(["billing"] * 3)
        goldgate.run("import", "tickets", "p", example.tickets_file(5))
        goldgate.run("round", "start", "p")

        page.goto(goldgate.json("member", "add", "p", "lead", "--role", "lead")["link"])
        page.get_by_label("New password").fill(PASSWORD)
        page.get_by_label("The same again").fill(PASSWORD)
        click(page, "Set password")
        click(page, "Sign out")
        page.goto(f"{site}/projects/p/members")  # Gains its slash, and then asks for the sign-in.
        page.get_by_label("Username").fill("lead")
        page.get_by_label("Password").fill(PASSWORD)
        click(page, "Sign in")
        page.get_by_label("Username").fill("agent")
        click(page, "Add member")
        assert page.get_by_label("Send this link to agent").input_value().startswith(f"{site}/welcome/")

        screen = Screen(page, f"{site}/projects/p/label/")
        assert {screen.answer("1"), screen.answer("2")} == {"Ticket 3: café", "Ticket 4: café"}
        expect(screen["idle-title"]).to_have_text("Nothing is left for you to label")
        screen.saved()

        page.goto(f"{site}/projects/p/tickets/?words=Lindqvist")
        page.goto(f"{site}/projects/p/gold-sets/1/")
        click(page, "Export with all labels")
        with page.expect_download() as download:
            click(page, "Download the zip", "link")
        assert "manifest.json" in " ".join(zipfile.ZipFile(download.value.path()).namelist())

        headers = page.goto(site).headers
        assert headers["strict-transport-security"] == "max-age=31536000"
        cookies = {(cookie["name"], cookie["path"], cookie["secure"]) for cookie in page.context.cookies()}
        assert cookies == {("goldgate", "/labels", True), ("goldgate_csrf", "/labels", True)}
        assert "Lindqvist" not in nginx.logs()
        assert "welcome" not in nginx.logs()

    assert [url for url in asked if not url.startswith(site)] == []
    assert failed == []


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("", "does not answer under this host name"),
        ("https://{host}:{port}", "under another path"),
        ("http://{host}:{port}/labels/", "came from an address that is not Goldgate's"),
    ],
    ids=["unset", "no path", "http"],
)
def test_a_wrong_setting_is_named_in_the_browser(new_page, home, setting, message):
    page = new_page(ignore_https_errors=True)
    with deployed(home, setting) as (nginx, _, _):
        if page.goto(f"{nginx.origin}/labels/").ok:
            page.get_by_label("Username").fill("lead")
            page.get_by_label("Password").fill(PASSWORD)
            click(page, "Sign in")

        expect(page.get_by_text(message)).to_contain_text("GOLDGATE_URL")
