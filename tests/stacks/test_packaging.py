import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib import metadata
from pathlib import Path

import pytest
from django.urls import reverse
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.stacks.compose import ROOT
from tests.stacks.visitor import Visitor
from tests.support.installation import Installation, plain_environment
from tests.support.servers import program

PIP = ("-m", "pip", "--quiet", "--disable-pip-version-check")
OFFLINE = ("--no-deps", "--no-index", "--no-build-isolation")


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, env=plain_environment(), capture_output=True, text=True)


def wheel(folder):
    built = run(sys.executable, *PIP, "wheel", *OFFLINE, "--wheel-dir", folder, ROOT, cwd=folder)
    assert built.returncode == 0, built.stderr
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("This is not a git checkout")
    program("git")
    return f"git+{ROOT.as_uri()}"


def borrowing_environment(folder):
    """It sees this environment's libraries. Python does not follow their own .pth files, which name the checkout."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_package_runs_the_demo_from_another_folder_with_its_styles(source, tmp_path):
    programs = borrowing_environment(tmp_path / "venv")
    assert "No module named 'goldgate'" in run(programs / "python", "-c", "import goldgate", cwd=tmp_path).stderr
    installed = run(
        programs / "python", *PIP, "install", *OFFLINE, "--ignore-installed", source(tmp_path), cwd=tmp_path
    )
    assert installed.returncode == 0, installed.stderr
    installation = Installation(tmp_path / "home", {"DATABASE_URL": "not for the demo"}, programs / "goldgate")

    with installation.serving("demo") as demo:
        lead = Visitor(demo["url"])
        page, path = lead.submit(reverse("sign_in"), username="lead", password=demo["password"])
        assert path != reverse("sign_in")
        assert "simulated" in page
        styles = re.search(r'rel="stylesheet" href="([^"]+)"', page)[1]
        assert "{" in lead.open(styles)[0]

    assert Path(demo["data"]).parent == installation.home / "demo"
    assert not (installation.home / "goldgate.sqlite3").exists()


def applying(lines, extras=()):
    requirements = map(Requirement, lines)
    return [r for r in requirements if not r.marker or any(r.marker.evaluate({"extra": e}) for e in ("", *extras))]


def test_requirements_txt_pins_exactly_what_pyproject_needs():
    lines = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if not line.startswith("#")]
    pins = {canonicalize_name(pin.name): str(pin.specifier).removeprefix("==") for pin in applying(lines)}
    wanted = applying(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    needed = set()
    while wanted:
        requirement = wanted.pop()
        name = canonicalize_name(requirement.name)
        assert requirement.specifier.contains(pins[name]), f"{requirement} is pinned to {pins[name]}"
        needed.add(name)
        wanted += applying(metadata.requires(name) or (), requirement.extras)
    assert needed == pins.keys()


def test_make_names_the_python_that_it_needs(tmp_path):
    old = tmp_path / "python3.9"
    old.write_text(f"#!{sys.executable}\nimport sys\nsys.version_info = (3, 9, 0)\nexec(sys.argv[2])\n")
    old.chmod(0o755)
    for name in ("Makefile", "pyproject.toml", "requirements.txt"):
        (tmp_path / name).symlink_to(ROOT / name)
    made = run(program("make"), "demo", f"PYTHON={old}", cwd=tmp_path)
    assert made.returncode != 0
    assert "needs Python 3.11 or later" in made.stderr
    assert not (tmp_path / ".venv").exists()
