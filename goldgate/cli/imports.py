"""Commands that import tickets and labels."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from goldgate.cli.output import FILE, finish, json_option, open_project, report
from workspace.errors import Refusal

if TYPE_CHECKING:
    from workspace.models import Job

imports = click.Group("import", help="Import tickets or labels.")


@imports.command()
@click.argument("name", metavar="PROJECT")
@click.argument("file", type=FILE)
@click.option("--id", metavar="COL", default="", help="Columns with the usual names are found without these.")
@click.option("--subject", metavar="COL", default="")
@click.option("--text", metavar="COL", default="")
@click.option("--date", metavar="COL", default="")
@click.option("--date-order", type=click.Choice(["day-first", "month-first"]), help="For dates such as 01/02/2026.")
@click.option("--slice", "slices", metavar="COL", multiple=True, help="Report results for each value of this column.")
@json_option
def tickets(name: str, file: Path, date_order: str | None, **columns: Any) -> None:
    """Import tickets. A bad file changes nothing."""
    project = open_project(name)
    from labeling.actions.ticket_import import request_ticket_import
    from labeling.files.tickets import ColumnChoice
    from workspace.access import OPERATOR

    choice = ColumnChoice(date_order=date_order or "", **columns)
    with file.open("rb") as stream:
        _report_import(request_ticket_import(OPERATOR, project, (file.name, stream), choice))


@imports.command()
@click.argument("name", metavar="PROJECT")
@click.argument("file", type=FILE)
@click.option(
    "--final", type=click.Choice(["human", "rule", "model"]), help="Settle the tickets; say who made the labels."
)
@json_option
def labels(name: str, file: Path, final: str | None) -> None:
    """Import raters' labels, or final ones."""
    project = open_project(name)
    from labeling.actions.label_import import request_label_import
    from workspace.access import OPERATOR

    with file.open("rb") as stream:
        _report_import(request_label_import(OPERATOR, project, (file.name, stream), final or ""))


def _report_import(job: "Job") -> None:
    try:
        result = finish(job)
    except Refusal as refusal:
        refusal.facts = {"imported": 0, "skipped": 0, "rejected": 0} | refusal.facts
        raise
    report(result, f"Rows imported: {result['imported']:,}. Skipped: {result['skipped']:,}.", *result["notes"])


COMMANDS = (imports,)
