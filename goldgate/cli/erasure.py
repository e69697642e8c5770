"""The command that erases tickets."""

from dataclasses import asdict

import click

from goldgate.cli.output import finish, json_option, open_project, report
from workspace.text import counted


@click.command()
@click.argument("project_name", metavar="PROJECT")
@click.argument("values", metavar="ID...", nargs=-1, required=True)
@click.option("--by", "column", metavar="COL", default="", help="Take values of this column in place of ids.")
@click.option("--identical", is_flag=True, help="Also other tickets with the same text.")
@click.option("--personal", metavar="COL", multiple=True, help="The columns that identify a person. Default: a guess.")
@click.option("--yes", is_flag=True, help="Erase for good. Without it, only say what would go.")
@json_option
def erase(
    project_name: str, values: tuple[str, ...], column: str, identical: bool, personal: tuple[str, ...], yes: bool
) -> None:
    """Erase tickets' text and personal columns from the whole project."""
    project = open_project(project_name)
    from django.utils import timezone

    from labeling.actions.erasure import plan_erasure, request_erasure
    from labeling.queries import erasure_preview as preview
    from labeling.queries.erasure_scope import Wanted
    from workspace.access import OPERATOR

    scope = plan_erasure(OPERATOR, project, Wanted(values, column, identical), personal or None)
    twins, copies = preview.identical_left(scope).count(), preview.copies_of(project, scope.ids, timezone.now())
    counts = (
        finish(request_erasure(OPERATOR, scope, preview.seal_of(scope.ids))) if yes else preview.erasure_counts(scope)
    )
    lines = ["Erased:" if yes else "Nothing is erased without --yes. It would take:"]
    lines += [f"  {title}: {count:,}" for title, count in preview.titled(counts)]
    lines.append(f"Personal columns: {', '.join(scope.personal) or 'none'}.")
    if twins:
        lines.append(f"The same text stays in {counted(twins, 'other ticket')}. --identical takes those too.")
    if yes and not counts["purged"]:
        lines.append("The database was busy or its disk full, so its files may hold the bytes. Erase an id again.")
    lines.append("Backups are out of reach" + (", and so are these copies:" if copies else "."))
    lines += [f"  {copy.at:%Y-%m-%d %H:%M}  {copy.who}  {copy.what}" for copy in copies]
    told = {"erased": yes, **counts, "ids": [ticket.key for ticket in scope.tickets], "personal": scope.personal}
    told |= {"identical_left": twins, "copies": [asdict(copy) | {"at": copy.at.isoformat()} for copy in copies]}
    report(told, *lines)


COMMANDS = (erase,)
