"""A short form of `python -m benchmarks.faults`, and proof that its checks can fail."""

from contextlib import closing

import pytest

from benchmarks.faults import checks
from benchmarks.faults.people import CUSTOMER, Lead, Ledger
from benchmarks.faults.projects import LABELED
from benchmarks.faults.run import Run
from benchmarks.faults.stacks import STORING, started

DAMAGE = {
    "is lost": "DELETE FROM labeling_judgment WHERE id = 1",
    "that nobody gave": "UPDATE labeling_judgment SET note = 'Another.' WHERE id = 1",
    "stored 2 times": """INSERT INTO workspace_auditevent (action, details, at)
        SELECT action, details, at FROM workspace_auditevent WHERE action = 'judged' LIMIT 1""",
    "never ended": "UPDATE workspace_job SET state = 'queued' WHERE id = 1",
    "failed for no fault": "UPDATE workspace_job SET state = 'failed' WHERE id = 1",
    "took effect": """INSERT INTO workspace_auditevent (action, details, at)
        SELECT action, details, at FROM workspace_auditevent WHERE action = 'imported tickets' LIMIT 1""",
    "left 4499 tickets": "DELETE FROM labeling_ticket WHERE key = '-1.0'",
    "tickets settled": "DELETE FROM labeling_result WHERE ticket_id = (SELECT min(ticket_id) FROM labeling_goldticket)",
    "Gold set 1 holds": "DELETE FROM labeling_goldticket WHERE id = (SELECT min(id) FROM labeling_goldticket)",
    "Jobs reported the runs": "DELETE FROM evaluation_run",
}


def short_run(stack):
    run = Run(stack, seed=1, hurry=True)
    run.go(kills=1, judgments=150)
    print(stack.log()[-20_000:])  # pytest shows it when the test fails.
    assert checks.findings(stack, run.ledger) == []
    assert run.figures()["faults"] == dict.fromkeys([STORING, *stack.faults], 1)
    assert run.figures()["judgments"] == 150
    return run


@pytest.fixture
def embedded():
    with started("embedded") as stack:
        yield stack, short_run(stack).ledger


def test_the_team_stack_loses_nothing():
    with started("team") as stack:
        short_run(stack)


def test_the_embedded_stack_loses_nothing_and_the_checks_find_each_kind_of_damage(embedded, monkeypatch):
    stack, ledger = embedded
    stack.query("UPDATE labeling_ticket SET key = 'hidden' WHERE key = '-1.4499'")
    lead = Lead(stack.ports, stack.tokens["lead"], Ledger(), seed="")
    lead.look_at(LABELED, -1)
    assert lead.ledger.findings == ["Half of import -1 was seen in “labeled”."]

    with closing(stack.connect()) as database:
        monkeypatch.setattr(stack, "query", lambda statement: database.execute(statement).fetchall())
        for finding, damage in DAMAGE.items():
            database.execute("BEGIN IMMEDIATE")
            database.execute(damage)
            assert finding in " ".join(checks.findings(stack, ledger))
            database.rollback()
        monkeypatch.setattr(stack, "log", lambda: f"Failing row contains ({CUSTOMER})")
        assert checks.findings(stack, ledger) == ["A log holds ticket text."]
