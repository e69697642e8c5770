"""Exporting the raw judgments or the disputes."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from labeling.actions.exporting import keep_for_download
from labeling.actions.exposure import expose
from labeling.models import Ticket
from labeling.queries.label_tables import TABLES, closed_tickets
from workspace import sql
from workspace.access import LEADS, Actor, writing
from workspace.errors import Invalid
from workspace.jobs.claim import Claim
from workspace.jobs.queue import request_job
from workspace.models import Job, Project
from workspace.tables.write import Cell, check_format, write_table


def request_table(actor: Actor, project: Project, table: str, file_type: str) -> Job:
    if table not in TABLES:
        raise Invalid(f"The tables are: {', '.join(TABLES)}.")
    params = {"table": table, "format": check_format(file_type)}
    return request_job(actor, project, LEADS, Job.Kind.EXPORT_TABLE, params)


def export_table(claim: Claim) -> None:
    project, name, written = claim.project, claim.params["table"], 0
    table = TABLES[name]
    ids = list(table.tickets(project).order_by("pk").values_list("pk", flat=True))

    def rows() -> Iterator[list[Cell]]:
        nonlocal written
        for number, batch in enumerate(sql.batches(ids)):
            claim.report("Writing the table", 95 * number * sql.BATCH // len(ids))
            # Read where they are recorded as seen, so that no ticket can be reopened in between.
            with writing(claim.actor, project, LEADS):
                still = closed_tickets(project).filter(pk__in=sql.listed(batch)).values_list("pk")
                closed = [pk for (pk,) in sql.raw_rows(still)]
                expose(claim.actor, project, closed)
                found = list(table.rows(project, Ticket.with_staged.filter(pk__in=sql.listed(closed))))
            written += len(found)
            yield from found

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"table.{claim.params['format']}")
        write_table(path, table.header, rows())
        with path.open("rb") as file:
            download = keep_for_download(claim, f"{project.slug}-{name}{path.suffix}", file)
    with claim.finishing(LEADS):
        claim.finish("exported a table", {"table": name, "rows": written}, download)
