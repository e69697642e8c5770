"""The docs' commands run, and their links lead somewhere. docs/development.md gives the convention."""

import pkgutil
from contextlib import nullcontext
from importlib import import_module

import click
import pytest

from goldgate.backup import restoring
from goldgate.cli import main
from tests.docs import pages
from tests.docs.reading import PAGES, ROOT, Page
from tests.docs.samples import write_samples
from tests.support.installation import Installation

START = [
    "project create routing --card card.yaml",
    "import tickets routing tickets.csv --slice channel",
    "import labels routing labels.csv --final human",
    "freeze routing v1",
    "evaluate routing v1 --plan plan.yaml --predictions model.csv",
]
VERDICTS = {0: "PASS", 1: "FAIL", 3: "INCONCLUSIVE"}
READ = {path.name: Page(path) for path in PAGES}
RUNNING = {name: found for name, page in READ.items() if (found := [each for each in page.commands() if each.runs])}


def run(commands, arguments):
    done = commands.run(*arguments, status=None)
    gave_a_verdict = done.returncode in VERDICTS and VERDICTS[done.returncode] in done.stdout
    assert done.returncode == 0 or gave_a_verdict, f"goldgate {' '.join(arguments)}\n{done.stdout}{done.stderr}"
    return done.stdout


def unknown_words(arguments):
    command, rest = main, list(arguments)
    while isinstance(command, click.Group) and rest and rest[0].islower() and not rest[0].startswith("-"):
        if (command := command.commands.get(rest[0])) is None:
            return rest[:1]
        rest.pop(0)
    options = {name for each in command.params for name in (*each.opts, *each.secondary_opts)} | {"--help"}
    given = (word.strip("[]").partition("=")[0] for word in rest)
    return [word for word in given if word.startswith("--") and word not in options]


@pytest.mark.parametrize("name", RUNNING)
def test_the_commands_that_a_page_shows_run(name, transactional_db, goldgate, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(restoring, "_alone", nullcontext)  # Earlier tests' servers leave connections open.
    write_samples(tmp_path)
    if not any(each.arguments[:3] == ["project", "create", "routing"] for each in RUNNING[name]):
        for line in START:
            run(goldgate, line.split())
    for file, content in READ[name].files().items():
        (tmp_path / file).write_text(content)
    module = name.removesuffix(".md").replace("-", "_")
    if module in {found.name for found in pkgutil.iter_modules(pages.__path__)}:
        import_module(f"{pages.__name__}.{module}").prepare(goldgate, tmp_path)

    for shown in RUNNING[name]:
        assert "://" not in shown.line, f"It needs a server, so its block must open with “sh untested”: {shown.line}"
        # Settings are read as a process starts.
        output = run(Installation(tmp_path, shown.settings) if shown.settings else goldgate, shown.arguments)
        if shown.output:
            (tmp_path / shown.output).write_text(output)


def test_the_readme_shows_where_the_other_pages_start():
    assert [" ".join(shown.arguments) for shown in RUNNING["README.md"]][: len(START)] == START


def test_every_command_and_option_that_is_named_exists():
    named = [(name, shown) for name, page in READ.items() for shown in page.commands()]

    assert [(name, shown.line) for name, shown in named if unknown_words(shown.arguments)] == []
    assert any(not shown.runs for _, shown in named)
    assert unknown_words(["import", "tickets", "p", "--slice", "a", "--splice"]) == ["--splice"]
    assert unknown_words(["import", "ticket"]) == ["ticket"]


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for name, page in READ.items():
        for link in page.links():
            file, _, anchor = link.partition("#")
            target = (page.path.parent / file).resolve() if file else page.path
            if not (target.exists() and target.is_relative_to(ROOT)) or (
                anchor and anchor not in Page(target).anchors()
            ):
                broken.append((name, link))
    assert broken == []
