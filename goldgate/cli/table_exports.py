"""Commands that export judgments, disputes and a scorecard's slices."""

from collections.abc import Iterable
from pathlib import Path

import click

from goldgate.cli.output import finish, json_option, open_project, report
from workspace.errors import Invalid
from workspace.text import counted

_NEW_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("export-table")
@click.argument("project_name", metavar="PROJECT")
@click.argument("table", type=click.Choice(["judgments", "disputes"]))
@click.argument("file", type=_NEW_FILE)
@json_option
def export_table(project_name: str, table: str, file: Path) -> None:
    """Write the raw judgments or the disputes to a new .csv or .jsonl file."""
    project = open_project(project_name)
    from labeling.actions.exporting import download_archive
    from labeling.actions.table_exports import request_table
    from workspace.access import OPERATOR
    from workspace.jobs.files import file_parts

    job = request_table(OPERATOR, project, table, _type_of(file))
    result = finish(job)
    _save(file, file_parts(download_archive(OPERATOR, project, job.pk)))
    report(result | {"file": str(file)}, f"Exported {counted(result['rows'], 'row')} to {file}.")


@click.command("export-slices")
@click.argument("project_name", metavar="PROJECT")
@click.argument("number", metavar="RUN", type=click.IntRange(1, 2**31 - 1))
@click.argument("file", type=_NEW_FILE)
@json_option
def export_slices(project_name: str, number: int, file: Path) -> None:
    """Write a scorecard's slices to a new .csv or .jsonl file."""
    project = open_project(project_name)
    from evaluation.actions.slice_files import download_slices
    from workspace.access import OPERATOR
    from workspace.models.lookups import one

    _save(file, [download_slices(OPERATOR, one(project.runs.all(), number=number), _type_of(file))])
    report({"run": number, "file": str(file)}, f"Exported the slices of run {number} to {file}.")


def _type_of(file: Path) -> str:
    if file.exists():
        raise Invalid(f"{file} already exists. It was not touched.")
    return file.suffix.lower().removeprefix(".")


def _save(file: Path, parts: Iterable[bytes]) -> None:
    file.absolute().parent.mkdir(parents=True, exist_ok=True)
    with file.open("xb") as saved:
        saved.writelines(parts)
