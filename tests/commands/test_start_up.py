"""A command's time before any work is mostly imports."""

from tests.commands.examples import write_json
from tests.support.team import CARD

HEAVY = {"numpy", "scipy", "sklearn", "aiohttp", "celery", "psycopg", "gunicorn", "rest_framework", "python_calamine"}


def imported_by(installation, *arguments):
    installation.env["PYTHONPROFILEIMPORTTIME"] = "1"
    return {line.split("|")[-1].strip() for line in installation.run(*arguments).stderr.splitlines()}


def test_help_imports_no_library_but_click(installation):
    imported = imported_by(installation, "--help")

    assert "click" in imported
    assert not imported & (HEAVY | {"django", "pydantic", "yaml"})


def test_a_command_imports_only_what_it_uses(installation, tmp_path):
    first = imported_by(installation, "project", "create", "p", "--card", write_json(tmp_path / "card.json", CARD))
    member = imported_by(installation, "member", "add", "p", "ana", "--role", "agent")
    token = imported_by(installation, "token", "create", "ana")

    assert not (first | member | token) & HEAVY
    assert {"pydantic", "django.db.migrations.loader"} <= first
    assert not token & {"pydantic", "yaml", "django.db.migrations.loader"}
