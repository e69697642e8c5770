import os
from pathlib import Path

import pytest
from django.conf import settings
from hypothesis import settings as hypothesis

from tests.support.servers import Postgres
from tests.support.team import Team

pytest_plugins = ["tests.support.browser", "tests.support.endpoints"]

hypothesis.register_profile("goldgate", derandomize=True, deadline=None, max_examples=50, database=None)
hypothesis.load_profile("goldgate")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db"} & set(item.fixturenames) and not item.get_closest_marker("django_db"):
            item.add_marker(pytest.mark.django_db)
        if "chromium" in item.fixturenames:
            item.add_marker(pytest.mark.browser)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI: {report.longrepr}"
    return report


pytest_make_collect_report = pytest_runtest_makereport  # A whole module can be skipped too.


@pytest.fixture(scope="session")
def postgres():
    with Postgres.running(settings=["fsync=off"]) as server:
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """Each test process has a database of its own: in its own folder, or on its own server."""
    database = settings.DATABASES["default"]
    if "postgresql" in database["ENGINE"]:
        database["PORT"] = request.getfixturevalue("postgres").port


@pytest.fixture(scope="session")
def public_data():
    folder = os.environ.get("GOLDGATE_TEST_DATA")
    if not folder:
        pytest.skip("GOLDGATE_TEST_DATA does not name the folder of public data")
    return Path(folder).resolve()


@pytest.fixture
def team(db):
    return Team()
