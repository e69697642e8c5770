import pytest

from labeling.actions.ticket_import import request_ticket_import
from labeling.files.tickets import ColumnChoice
from tests.support.team import table
from workspace.jobs.claim import Claim


@pytest.fixture
def ask(team):
    """Asks for an import of three tickets, and runs nothing."""

    def ask_for_import(asker=team):
        rows = [{"id": n, "text": f"My IBAN ends in {n}"} for n in range(3)]
        return request_ticket_import(asker.lead, asker.project, table(rows), ColumnChoice())

    return ask_for_import


@pytest.fixture
def meanwhile(monkeypatch):
    """Calls a function with the claim, whenever an import has staged its rows and not yet finished."""
    stage = Claim.stage

    def arrange(happen):
        def stage_and_then(claim, *args, **options):
            stage(claim, *args, **options)
            happen(claim)

        monkeypatch.setattr(Claim, "stage", stage_and_then)

    return arrange
