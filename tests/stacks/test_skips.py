import subprocess
import sys

import pytest

from tests.stacks.compose import ROOT
from tests.support.installation import plain_environment

FILES = {
    "conftest.py": "from tests.conftest import *\ndel pytest_plugins",
    "test_fixture.py": "def test_it(public_data): pass",
    "test_module.py": "import pytest\npytest.importorskip('no_such_library')",
}


@pytest.mark.parametrize(("ci", "status", "summary"), [("", 0, "2 skipped"), ("true", 1, "2 errors")])
def test_whatever_is_missing_skips_with_the_reason_except_in_ci(tmp_path, ci, status, summary):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-m", "pytest", "-c", "pyproject.toml", "--continue-on-collection-errors", tmp_path]
    env = plain_environment() | {"CI": ci, "PYTEST_ADDOPTS": ""}  # Paths in it would run this test within itself.
    done = subprocess.run([*command, "-p", "no:cacheprovider"], cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    assert summary in done.stdout
    assert "GOLDGATE_TEST_DATA does not name" in done.stdout
