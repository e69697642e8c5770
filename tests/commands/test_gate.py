"""The gate against a real server."""

import json
import threading
from xml.etree import ElementTree

import pytest
from django.db import connection
from markdown_it import MarkdownIt

from evaluation.actions.plans import lock_plan
from evaluation.plan import Plan
from tests.commands.examples import write_json, write_table
from tests.support.api import Api
from tests.support.scored import floor, frozen, words
from tests.support.team import Team
from workspace.jobs.runner import run_waiting_jobs

LABELS = ["billing", "outage"] * 20


@pytest.fixture
def team(transactional_db):
    return Team()


@pytest.fixture
def _worker(team):
    stop = threading.Event()

    def work():
        while not stop.wait(0.02):
            run_waiting_jobs()
        connection.close()

    (thread := threading.Thread(target=work)).start()
    yield
    stop.set()
    thread.join()


@pytest.fixture
def gate(team, _worker, live_server, tmp_path, monkeypatch):
    """Gives the arguments for an engineer's model that gets so many of 40 tickets wrong, under a floor of 0.8."""
    gold = frozen(team, LABELS, channels=["````\n# Chat\x0b"] * 38 + ["fax"] * 2)
    lock_plan(team.lead, team.project, Plan.from_data(floor(0.8)), gold.card.card)
    monkeypatch.setenv("GOLDGATE_TOKEN", Api(team.add("engineer", "engineer")).token)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.chdir(tmp_path)

    def arguments(wrong=0, plan=1):
        file = write_table(tmp_path / "modèle 2.csv", "id label", enumerate(["security"] * wrong + LABELS[wrong:], 1))
        reports = ["--junit", tmp_path / "out/gate.xml", "--markdown", tmp_path / "out/gate.md"]
        return [
            "gate",
            "--url",
            f"{live_server.url}/",
            "Routing",
            "v1",
            "--plan",
            plan,
            "--predictions",
            file,
            *reports,
        ]

    return arguments


@pytest.mark.parametrize(("wrong", "verdict", "status"), [(0, "PASS", 0), (20, "FAIL", 1), (8, "INCONCLUSIVE", 3)])
def test_the_status_and_both_reports_give_the_verdict(goldgate, gate, tmp_path, wrong, verdict, status):
    printed = goldgate.run(*gate(wrong), status=status).stdout

    suite = ElementTree.parse(tmp_path / "out/gate.xml").find("testsuite")
    assert printed.startswith(f"{verdict}: ")
    assert f"Accuracy: {100 - 2.5 * wrong}%" in printed
    assert [each.get("type") for each in suite.iter("failure")] == ([verdict] * 2 if status else [])
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("2", "2" if status else "0", "0")
    assert (tmp_path / "out/gate.md").read_text().startswith(f"## {verdict}: modèle 2 on v1 (test)\n")


def test_it_needs_no_home_folder_and_prints_only_what_its_role_may_read(gate, installation, team):
    installation.env |= {"GOLDGATE_TOKEN": Api(team.project.members.get(role="engineer").user).token}
    installation.env |= {"HOME": str(installation.home), "DATABASE_URL": "no database"}

    scorecard = installation.json(*gate())

    assert (scorecard["verdict"], scorecard["run"], scorecard["attempt"]) == ("PASS", 1, 1)
    assert scorecard["url"].endswith("/scorecards/1/")
    assert "channel=fax" not in json.dumps(scorecard)
    assert "channel=fax" in json.dumps(team.project.runs.get().scorecard)
    assert list(installation.home.iterdir()) == []


def test_a_pipeline_that_runs_again_uses_no_further_attempt(goldgate, gate):
    assert [goldgate.json(*gate())["attempt"] for _ in range(2)] == [1, 1]


def test_a_plan_file_must_be_a_locked_one_unless_a_lead_sends_it(goldgate, gate, team, tmp_path, monkeypatch):
    locked, weaker = write_json(tmp_path / "locked.json", floor(0.8)), write_json(tmp_path / "weak.json", floor(0.1))

    assert "only a lead can lock it" in goldgate.run(*gate(plan=weaker), status=2).stderr
    goldgate.run(*gate(plan=locked))
    monkeypatch.setenv("GOLDGATE_TOKEN", Api(team.lead).token)
    assert goldgate.json(*gate(plan=weaker), status=3)["criteria"][0]["at_least"] == 0.1


def test_a_refused_run_replaces_an_earlier_pass_in_the_reports(goldgate, gate, tmp_path):
    goldgate.run(*gate())
    short = write_table(tmp_path / "short.csv", "id label", enumerate(LABELS[:39], 1))

    assert "40" in goldgate.run(*gate(), "--predictions", short, status=2).stderr

    assert ElementTree.parse(tmp_path / "out/gate.xml").find("testsuite").get("errors") == "1"
    assert (tmp_path / "out/gate.md").read_text().startswith("## NO VERDICT")


def test_what_people_typed_stays_text_in_the_reports(goldgate, gate, team, tmp_path, monkeypatch):
    monkeypatch.setenv("GOLDGATE_TOKEN", Api(team.lead).token)
    name = '<img src=x> ]]> "&amp;" | [a](b) **c** @all'
    plan = {"criteria": [{"metric": "accuracy", "slice": "channel=````\n# Chat", "at_least": 0.5}]}

    goldgate.run(*gate(plan=write_json(tmp_path / "plan.json", plan)), "--candidate", f"{name}\x1b", status=None)

    assert ElementTree.parse(tmp_path / "out/gate.xml").find("testsuite").get("name") == f"{name}\ufffd on v1 (test)"
    markdown = MarkdownIt("commonmark").enable("table")
    blocks = markdown.parse(text := (tmp_path / "out/gate.md").read_text())
    assert [block.tag for block in blocks if not block.level and block.nesting >= 0] == ["h2", "p", "table", "code"]
    assert {part.type for block in blocks for part in block.children or ()} == {"text"}
    assert name in words(markdown.render(text))


def test_the_incumbent_training_file_recent_tickets_and_provenance_reach_the_run(goldgate, gate, team, tmp_path):
    incumbent = write_table(tmp_path / "old.csv", "id label", enumerate(["security"] * 12 + LABELS[12:], 1))
    texts = write_table(tmp_path / "texts.csv", "id text", [(n, f"Ticket {n}") for n in range(26, 86)])
    provenance = write_json(tmp_path / "provenance.json", {"model_hash": "ab" * 32})
    evidence = ["--against", incumbent, "--training", texts, "--recent", texts, "--provenance", provenance]

    scorecard = goldgate.json(*gate(), *evidence)

    lead = Api(team.lead)
    assert (scorecard["incumbent"]["name"], bool(scorecard["training"]), bool(scorecard["drift"])) == (
        "old",
        True,
        True,
    )
    assert [row["incumbent"] for row in lead.get("runs/1/tickets/", outcome="fixed")["results"]] == ["security"] * 12
    assert lead.get("runs/1/provenance/")["provenance"][0]["value"] == "ab" * 32
    assert goldgate.json(*gate(), "--against-candidate", "old")["incumbent"] == scorecard["incumbent"]
