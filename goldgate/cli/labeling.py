"""Commands for imports, rounds and agreement."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from goldgate.cli.output import FILE, finish, json_option, open_project, report
from workspace.errors import Refusal

if TYPE_CHECKING:
    from workspace.models import Job

imports = click.Group("import", help="Import tickets or labels.")
rounds = click.Group("round", help="Start and close labeling rounds.")

_CONFUSIONS_SHOWN = 5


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


@rounds.command()
@click.argument("name", metavar="PROJECT")
@click.option("--size", type=int, help="Tickets to draw.  [default: all that need labels]")
@click.option("--overlap", type=int, default=2, show_default=True, help="People who label each ticket.")
@click.option("--seed", type=int, help="Repeats a draw.  [default: random, and recorded]")
@click.option("--pilot", is_flag=True, help="Every agent labels every ticket, and none enters test.")
@json_option
def start(name: str, pilot: bool, **draw: Any) -> None:
    """Draw a random sample for blind labeling."""
    project = open_project(name)
    from labeling.actions.rounds import start_round
    from workspace.access import OPERATOR

    new = start_round(OPERATOR, project, pilot=pilot, agents_only=pilot, **draw)
    seed, population = new.design["seed"], new.design["population"]
    report(
        {"round": new.number, "size": new.size, "overlap": new.overlap, "seed": seed, "population": population},
        f"Started round {new.number}: {new.size:,} of {population:,} tickets, overlap {new.overlap}, seed {seed}.",
    )


@rounds.command()
@click.argument("name", metavar="PROJECT")
@click.argument("number", type=click.IntRange(1, 2**31 - 1))
@json_option
def close(name: str, number: int) -> None:
    """End a round before it has finished."""
    project = open_project(name)
    from labeling.actions.rounds import close_round
    from workspace.access import OPERATOR

    close_round(OPERATOR, project, number)
    report({"round": number, "closed": True}, f"Closed round {number}.")


@click.command()
@click.argument("name", metavar="PROJECT")
@click.option("--card-version", type=click.IntRange(0), help="Judgments under this version; 0 pools all.")
@json_option
def agreement(name: str, card_version: int | None) -> None:
    """Show how well people agree."""
    project = open_project(name)
    from labeling.queries.agreement import agreement_report
    from labeling.queries.scope import Scope

    figures = agreement_report(project, Scope(card_version))
    report(figures, *_agreement_lines(figures))


def _agreement_lines(figures: dict[str, Any]) -> Iterator[str]:
    if len(figures["card_versions"]) > 1:
        version = f"version {figures['card_version']}" if figures["card_version"] else "all versions"
        yield f"Judgments under {version} of the card. There are some under {figures['card_versions']}."
    for key, question in figures["questions"].items():
        yield "{key}: {tickets:,} tickets, {agreed:,} agreed, {disputed:,} disputed".format(key=key, **question)
        if (alpha := question["alpha"])["value"] is not None:
            yield f"  Alpha {alpha['value']:.3f}, 95% interval {alpha['low']:.3f} to {alpha['high']:.3f}"
        if question["raw"]["value"] is not None:
            yield f"  Raw agreement {question['raw']['value']:.1%}"
        yield f"  {question['reading']}"
        for pair in question["confusions"][:_CONFUSIONS_SHOWN]:
            who = pair["who"][0]
            most = f"most often {' / '.join(who['raters'])} ({who['tickets']:,})"
            yield f"  Confused: {' / '.join(pair['labels'])} on {pair['tickets']:,}, {most}"


COMMANDS = (imports, rounds, agreement)
