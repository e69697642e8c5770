"""Fixtures for real Chromium."""

import shutil

import pytest
from django.conf import settings
from playwright.sync_api import sync_playwright

_OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def chromium():
    """Not for the whole session: while its event loop runs, a command in this process can start none."""
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django mistakes for asynchronous code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        browser = playwright.chromium.launch(executable_path=program, args=_OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def new_page(chromium):
    """Opens a page in a fresh profile. A script error or a breach of the security policy fails the test."""
    contexts, faults = [], []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))

    def open_page(**options):
        context = chromium.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        context.set_default_timeout(15_000)
        context.on("page", watch)
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page_of(live_server, transactional_db, team, new_page):
    """A page that is signed in as one of the team, on a server in this process."""

    def open_page(user, **options):
        page = new_page(base_url=live_server.url, **options)
        session = team.client(user).cookies[settings.SESSION_COOKIE_NAME]
        page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
        return page

    return open_page
