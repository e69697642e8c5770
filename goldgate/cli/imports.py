"""Commands that import tickets and labels."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from goldgate.cli.output import FILE, F, finish, json_option, open_project, report
from workspace.errors import Problem, Refusal

if TYPE_CHECKING:
    from workspace.models import Job

imports = click.Group("import", help="Import tickets or labels.")


def _file_options(command: F) -> F:
    for decorate in (
        json_option,
        click.option("--problems", type=click.Path(dir_okay=False, path_type=Path), help="List every bad row here."),
        click.option("--skip-bad-rows", is_flag=True, help="Import the good rows alone."),
        click.option("--as-before", is_flag=True, help="Start from the choices of the project's last such import."),
        click.argument("file", type=FILE),
        click.argument("name", metavar="PROJECT"),
    ):
        command = decorate(command)
    return command


def _pairs(context: click.Context, parameter: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    if not all("=" in pair for pair in given):
        raise click.BadParameter(f"Write it as {parameter.metavar}.")
    return {pair.rpartition("=")[0]: pair.rpartition("=")[2] for pair in given}


@imports.command()
@click.option("--id", metavar="COL", help="Columns with the usual names are found without these. - means none.")
@click.option("--subject", metavar="COL")
@click.option("--text", metavar="COL")
@click.option("--date", metavar="COL")
@click.option("--date-order", type=click.Choice(["day-first", "month-first"]), help="For dates such as 01/02/2026.")
@click.option("--html", is_flag=True, help="The text is HTML: turn it into plain text.")
@click.option("--slice", "slices", metavar="COL", multiple=True, help="Report results for each value of this column.")
@_file_options
def tickets(name: str, file: Path, as_before: bool, skip_bad_rows: bool, problems: Path | None, **given: Any) -> None:
    """Import tickets. A file with a bad row changes nothing, unless --skip-bad-rows."""
    project = open_project(name)
    from labeling.actions.ticket_import import request_ticket_import
    from labeling.files.columns import ColumnChoice
    from labeling.queries.imports import earlier_choices
    from workspace.access import OPERATOR

    earlier = earlier_choices(project, ColumnChoice) if as_before else []
    choice = replace(earlier[0] if earlier else ColumnChoice(), **_chosen(given))
    with file.open("rb") as stream:
        job = request_ticket_import(OPERATOR, project, (file.name, stream), choice, skip_bad_rows)
    _report_import(job, problems)


@imports.command()
@click.option(
    "--final", type=click.Choice(["human", "rule", "model"]), help="Settle the tickets; say who made the labels."
)
@click.option("--id", metavar="COL", help="Columns with the usual names are found without these. - means none.")
@click.option("--rater", metavar="COL")
@click.option("--label", metavar="COL")
@click.option("--question", metavar="COL", help="Names the question that each row answers.")
@click.option("--answer", "answers", metavar="QUESTION=COL", multiple=True, callback=_pairs, help="Its column.")
@click.option("--rater-name", metavar="NAME", help="Who gave every label, when no column says.")
@click.option(
    "--map", "mapping", metavar="WORD=LABEL", multiple=True, callback=_pairs, help="Read a word as a label, or as none."
)
@_file_options
def labels(
    name: str, file: Path, final: str | None, as_before: bool, skip_bad_rows: bool, problems: Path | None, **given: Any
) -> None:
    """Import raters' labels, or final ones."""
    project = open_project(name)
    from labeling.actions.label_import import request_label_import
    from labeling.files.label_columns import LabelChoice
    from labeling.queries.cards import current_card
    from labeling.queries.imports import earlier_choices, remembered_labels
    from workspace.access import OPERATOR

    earlier = earlier_choices(project, LabelChoice) if as_before else []
    before = remembered_labels(earlier[0] if earlier else None, earlier, current_card(project).card)
    merged = {name: {**getattr(before, name), **given[name]} for name in ("answers", "mapping")}
    choice = replace(before, **_chosen(given | merged))
    with file.open("rb") as stream:
        job = request_label_import(OPERATOR, project, (file.name, stream), final or "", choice, skip_bad_rows)
    _report_import(job, problems)


def _chosen(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value}


def _report_import(job: "Job", problems: Path | None) -> None:
    try:
        result = finish(job)
    except Refusal as refusal:
        refusal.facts = {"imported": 0, "skipped": 0, "rejected": 0} | refusal.facts
        if good := refusal.facts.get("good"):
            mend = "--map reads an unknown word as a label, and " if refusal.facts.get("unknown_labels") else ""
            refusal.message += f" {mend}--skip-bad-rows imports the other {good:,} alone."
        raise
    finally:
        if problems:
            _save_problems(job, problems)
    counts = ". ".join(f"{name.capitalize()}: {result[name]:,}" for name in ("rows", "imported", "skipped", "rejected"))
    report(result, f"{counts}.", *result["notes"], *(str(Problem(**problem)) for problem in result["problems"]))


def _save_problems(job: "Job", path: Path) -> None:
    from labeling.actions.import_steps import download_problems
    from workspace.access import OPERATOR
    from workspace.jobs.files import file_parts

    job.refresh_from_db()
    if job.download:
        with path.open("wb") as saved:
            saved.writelines(file_parts(download_problems(OPERATOR, job)))


COMMANDS = (imports,)
