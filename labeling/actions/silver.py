"""Showing a lead how silver labels held up."""

from typing import Any

from labeling.actions.exposure import expose
from labeling.queries.silver import Silver, blind_results, silver_report
from workspace.access import LEADS, authorize, writing
from workspace.models import Project, User


def open_silver_report(lead: User, project: Project, silver: Silver, question: str) -> dict[str, Any]:
    """A small count, or the change in one, gives a ticket away. So the lead is taken to have seen all that count."""
    authorize(lead, project, LEADS)
    report = silver_report(project, silver, question)
    if report["held"]["denominator"] or report["unmatched"] or report["empty"]:
        with writing(lead, project, LEADS):
            expose(lead, project, project.tickets.filter(pk__in=blind_results(project).values("ticket")))
    return report
