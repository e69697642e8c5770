import csv

import pytest
from sklearn.metrics import accuracy_score

from labeling.actions.judgments import Submission, submit_judgment
from labeling.actions.leases import take_assignments
from labeling.models import Assignment
from tests.commands.examples import write_json
from tests.support.challenges import B, O, S, judge, scored
from workspace.models import Project

SYSTEMS = ("bert", "dialogflow", "haptik", "luis", "rasa")


def labels_in(file):
    with file.open() as stream:
        return {row["id"]: row["label"] for row in csv.DictReader(stream)}


def replay_as_judges(project, labels):
    """Each agent gives the published label."""
    question = project.cards.get().card.questions[0].key
    for member in project.members.filter(role="agent"):
        leases = take_assignments(member.user, project).assignments
        while leases:
            key = Assignment.objects.values_list("item__ticket__key", flat=True).get(pk=leases[0].id)
            label = labels[key].replace("NO_NODES_DETECTED", "out_of_scope")
            leases = submit_judgment(member.user, leases[0].id, Submission({question: [label]}))[1].assignments


def test_hint3s_corrected_labels_change_39_tickets_and_every_system_is_rescored(goldgate, public_data, tmp_path):
    folder = public_data / "hint3-mattress"
    old, new = labels_in(folder / "final-labels.csv"), labels_in(folder / "final-labels-corrected.csv")
    plan = write_json(tmp_path / "plan.json", {"attempts": 5, "criteria": [{"metric": "accuracy", "at_least": 0.5}]})
    goldgate.run("project", "create", "p", "--card", folder / "card.yaml")
    goldgate.run("import", "tickets", "p", folder / "tickets.csv")
    goldgate.run("import", "labels", "p", folder / "final-labels.csv", "--final", "human")
    goldgate.run("freeze", "p", "v1", "--dev-share", 0, "--keep-duplicates")
    for name in ("a", "b"):
        goldgate.run("member", "add", "p", name, "--role", "agent")
    for system in SYSTEMS:
        file = folder / f"predictions-{system}.csv"
        goldgate.run("evaluate", "p", "v1", "--plan", plan, "--predictions", file, status=None)

    assert goldgate.json("challenge", "start", "p", 1, "--whole")["unreviewed"] == 0
    replay_as_judges(Project.objects.get(), new)
    overturned = goldgate.json("challenge", "show", "p", 1)["overturned"]
    rows = goldgate.json("challenge", "finish", "p", 1, "v2")["runs"]

    assert sum(each["numerator"] for each in overturned.values()) == 39
    assert [row["attempt"] for row in rows] == [1, 2, 3, 4, 5]
    for system, row in zip(SYSTEMS, rows, strict=True):
        answers = labels_in(folder / f"predictions-{system}.csv")
        for labels, result in ((old, row["before"]), (new, row)):
            expected = accuracy_score([labels[key] for key in answers], list(answers.values()))
            assert result["metrics"]["accuracy"]["value"] == pytest.approx(expected)
        assert row["caveats"] == []


def test_a_challenge_and_its_history_as_text(goldgate, team):
    scored(team, [S] + [B] * 19, [O] + [B] * 19, 0.75)

    assert "1 challenged, 5 as controls" in goldgate.run("challenge", "start", "routing", 1, "--controls", 5).stdout
    assert "yet to close" in goldgate.run("challenge", "finish", "routing", 1, "v2", status=2).stderr
    judge(team, [O] * 20)

    assert "among the controls: 5 of 5, 100.0%" in goldgate.run("challenge", "show", "routing", 1).stdout
    assert "Rescored on v2: 1. Verdicts changed: 1." in goldgate.run("challenge", "finish", "routing", 1, "v2").stdout
    assert "on v1, VERDICT CHANGED" in goldgate.run("history", "routing", "v2").stdout
    assert goldgate.json("rescore", "routing", "v2")["rescored"] == 0
    assert "no run 9" in goldgate.run("challenge", "start", "routing", 9, status=2).stderr


def test_silver_reads_a_column_through_a_map(goldgate, team):
    team.import_tickets([{"id": n, "text": f"Ticket {n}", "routed": "Tier 2"} for n in (1, 2)])
    team.start_round()
    judge(team, [O, B])

    assert "“Tier 2” (2)" in goldgate.run("silver", "routing", "--column", "routed").stdout
    found = goldgate.run("silver", "routing", "--column", "routed", "--map", "Tier 2", O).stdout
    assert "outage: 1 of 2, 50.0% (1.3% to 98.7%); 1 became billing" in found
    assert "hidden columns: routed" in goldgate.run("silver", "routing", "--column", "x", status=2).stderr
