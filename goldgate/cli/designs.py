"""Commands that draw a round where labels count."""

from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from goldgate.cli.output import FILE, F, finish, json_option, open_project, report

if TYPE_CHECKING:
    from evaluation.designs.choice import Choice
    from evaluation.models import Candidate
    from labeling.models import Round
    from workspace.models import Project

designs = click.Group("design", help="Draw rounds where labels count, from predictions for the pool.")

_PROJECT = click.argument("project_name", metavar="PROJECT")
_NUMBER = click.argument("number", type=click.IntRange(1, 2**31 - 1))
_SIZE = click.option("--size", type=click.IntRange(1, 2**31 - 1), required=True, help="Tickets to draw.")
_OVERLAP = click.option("--overlap", type=int, default=2, show_default=True, help="People who label each ticket.")
_DAY = click.DateTime(["%Y-%m-%d"])
_CHOICE: tuple[Callable[[Any], Any], ...] = (
    click.option("--by", type=click.Choice(["comparison", "confidence", "label", "keywords", "slice"]), required=True),
    click.option("--candidate", metavar="NAME", help="Stored predictions."),
    click.option("--against", metavar="NAME", help="The incumbent's, for a comparison."),
    click.option("--question", default="", help="[default: the first]"),
    click.option("--margin", type=float, default=0.01, show_default=True, help="The fall that a comparison allows."),
    click.option("--threshold", type=float, help="In a comparison, both abstain below it."),
    click.option("--keyword", "keywords", multiple=True, help="Tickets that hold any are oversampled."),
    click.option("--column", metavar="COL", default="", help="The slice column."),
    click.option("--oversample", multiple=True, help="A predicted label, or a value of the column."),
    click.option("--factor", type=float, default=5, show_default=True, help="How many times as often."),
    click.option("--from", "first_day", type=_DAY),
    click.option("--to", "last_day", type=_DAY),
    click.option("--keep-duplicates", is_flag=True, help="Repeated texts are real traffic: keep each."),
)


def _choice_options(command: F) -> F:
    for option in reversed(_CHOICE):
        command = option(command)
    return command


@designs.command()
@_PROJECT
@click.argument("file", type=FILE)
@click.option("--name", default="", help="The candidate's name.  [default: the file's]")
@json_option
def predictions(project_name: str, file: Path, name: str) -> None:
    """Store a candidate's predictions for the pool."""
    project = open_project(project_name)
    from evaluation.actions.pool_predictions import request_pool_predictions
    from workspace.access import OPERATOR

    with file.open("rb") as stream:
        job = request_pool_predictions(OPERATOR, project, (file.name, stream), name)
    result = finish(job)
    report(result, *result["notes"])


@designs.command()
@_PROJECT
@_choice_options
@click.option("--plan", "plan_file", type=FILE, help="The plan to forecast.  [default: the latest locked]")
@json_option
def preview(project_name: str, plan_file: Path | None, **options: Any) -> None:
    """Show a design's strata, and what it needs beside a random sample."""
    project = open_project(project_name)
    from evaluation.plan import Plan
    from evaluation.queries.design_previews import preview_design
    from evaluation.queries.proposals import propose

    latest = project.plans.order_by("number").last()
    plan = Plan.read(plan_file.read_bytes(), plan_file.name) if plan_file else latest.plan if latest else None
    found = preview_design(propose(project, *_chosen(project, **options)), plan)
    needs = (f"  {n['title']}: {_count(n['designed'])} beside {_count(n['random'])} at random" for n in found["needs"])
    report(found, *_strata_lines(found), f"{found['advice']}. {found['because']}", *needs)


@designs.command()
@_PROJECT
@_choice_options
@_SIZE
@_OVERLAP
@click.option("--seed", type=int, help="Repeats a draw.  [default: random, and recorded]")
@json_option
def start(project_name: str, size: int, overlap: int, seed: int | None, **options: Any) -> None:
    """Begin a design, and draw its first round."""
    project = open_project(project_name)
    from evaluation.actions.designs import start_designed_round
    from workspace.access import OPERATOR

    choice, candidate, incumbent = _chosen(project, **options)
    _started(
        start_designed_round(
            OPERATOR, project, choice, candidate=candidate, incumbent=incumbent, size=size, overlap=overlap, seed=seed
        )
    )


@designs.command()
@_PROJECT
@_NUMBER
@_SIZE
@_OVERLAP
@json_option
def more(project_name: str, number: int, size: int, overlap: int) -> None:
    """Draw another round under the same design."""
    project = open_project(project_name)
    from evaluation.actions.designs import draw_more
    from workspace.access import OPERATOR

    _started(draw_more(OPERATOR, project, number, size, overlap))


@designs.command()
@_PROJECT
@_NUMBER
@json_option
def show(project_name: str, number: int) -> None:
    """Show how far each stratum has come."""
    project = open_project(project_name)
    from evaluation.queries.designs import described, find_design

    found = described(find_design(project, number))
    settled = sum(each["settled"] for each in found["strata"])
    report(found, f"Design {number}, {found['title'].lower()}: {settled:,} settled.", *_strata_lines(found))


def _chosen(
    project: "Project", candidate: str | None, against: str | None, **options: Any
) -> "tuple[Choice, Candidate | None, Candidate | None]":
    from evaluation.designs.choice import Choice
    from evaluation.queries.runs import find_candidate

    days: dict[str, Any] = {name: value.date() for name, value in options.items() if isinstance(value, datetime)}
    own, other = (find_candidate(project, name) if name else None for name in (candidate, against))
    return Choice(**options | days), own, other


def _started(new: "Round") -> None:
    from evaluation.queries.designs import described, find_design

    found = described(find_design(new.project, new.design["design"]))
    facts = {"round": new.number, "size": new.size, "overlap": new.overlap, "seed": new.design["seed"]}
    reused = new.design.get("reused", 0)
    also = f", and {reused:,} that are labeled already" if reused else ""
    opening = f"Started round {new.number} of design {found['design']}: {new.size:,} tickets{also}."
    report(found | facts | {"reused": reused}, opening, *_strata_lines(found))


def _strata_lines(found: dict[str, Any]) -> Iterator[str]:
    return ("  {name}: {drawn:,} of {population:,} ({share:.1%} of the pool)".format_map(s) for s in found["strata"])


def _count(tickets: int | None) -> str:
    return "out of reach" if tickets is None else f"{tickets:,}"


COMMANDS = (designs,)
