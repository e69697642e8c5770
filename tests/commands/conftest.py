import subprocess

import django
import pytest
from click.testing import CliRunner

from goldgate.cli import main
from tests.commands.examples import Example
from tests.support.installation import Commands, Installation


class InProcess(Commands):
    """The command on the test database, without the start-up time of a process."""

    def execute(self, args, cwd):
        result = CliRunner().invoke(main, args, prog_name="goldgate", catch_exceptions=False)
        return subprocess.CompletedProcess(args, result.exit_code, result.stdout, result.stderr)


@pytest.fixture
def goldgate(db, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")  # Put back after the command has changed it.
    monkeypatch.setattr(django, "setup", lambda: None)  # It would bind logging to one command's streams.
    return InProcess()


@pytest.fixture
def example(goldgate, tmp_path):
    return Example(goldgate, tmp_path)


@pytest.fixture
def installation(tmp_path):
    return Installation(tmp_path / "home")
