"""Commands that audit and correct gold labels, and set candidates side by side."""

from typing import TYPE_CHECKING, Any

import click

from goldgate.cli.output import finish, json_option, open_project, report
from goldgate.cli.ruler_lines import challenge_lines, history_lines, silver_lines
from workspace.errors import NotFound

if TYPE_CHECKING:
    from labeling.models import GoldSet
    from workspace.models import Project

NUMBER = click.IntRange(1, 2**31 - 1)

challenge = click.Group("challenge", help="Send gold labels to fresh, blind judges.")


@click.command()
@click.argument("project_name", metavar="PROJECT")
@click.option("--column", metavar="COL", default="", help="A hidden ticket column that holds labels.")
@click.option("--source", type=click.Choice(["rule", "model"]), help="The labels imported with this --final.")
@click.option("--question", default="", help="[default: the first]")
@click.option("--map", "mapping", nargs=2, multiple=True, metavar="VALUE LABEL", help="Read a value as a label.")
@json_option
def silver(project_name: str, column: str, source: str | None, question: str, mapping: Any) -> None:
    """Measure rule-made or model-made labels against blind ones."""
    if bool(column) == bool(source) or (source and mapping):
        raise click.UsageError("Give either --column (and --map) or --source.")
    project = open_project(project_name)
    from labeling.queries.silver import Silver, silver_report

    found = silver_report(project, Silver(column, source or "", dict(mapping)), question)
    report(found, *silver_lines(found))


@challenge.command()
@click.argument("project_name", metavar="PROJECT")
@click.argument("run", type=NUMBER)
@click.option("--ticket", "tickets", metavar="ID", multiple=True, help="[default: all that the run got wrong]")
@click.option("--controls", type=int, help="Tickets that it got right, to mix in.  [default: as many, from 20]")
@click.option("--whole", is_flag=True, help="Mix in every other ticket, so that corrections can give a PASS.")
@click.option("--overlap", type=int, default=2, show_default=True, help="Fresh judges for each ticket.")
@json_option
def start(project_name: str, run: int, tickets: tuple[str, ...], **review: Any) -> None:
    """Challenge gold labels that a run disagrees with."""
    if review["whole"] and review["controls"] is not None:
        raise click.UsageError("Give either --controls or --whole.")
    project = open_project(project_name)
    from evaluation.actions.challenges import Review, start_challenge
    from labeling.queries.challenges import challenge_report
    from workspace.access import OPERATOR

    chosen = project.runs.filter(number=run).first()
    if chosen is None:
        raise NotFound(f"There is no run {run}.")
    found = challenge_report(start_challenge(OPERATOR, chosen, Review(tickets or None, **review)))
    report(found, *challenge_lines(found))


@challenge.command()
@click.argument("project_name", metavar="PROJECT")
@click.argument("number", metavar="ROUND", type=NUMBER)
@json_option
def show(project_name: str, number: int) -> None:
    """Say how a challenge stands, and what it found."""
    project = open_project(project_name)
    from labeling.queries.challenges import challenge_report, find_challenge

    found = challenge_report(find_challenge(project, number))
    report(found, *challenge_lines(found))


@challenge.command("finish")
@click.argument("project_name", metavar="PROJECT")
@click.argument("number", metavar="ROUND", type=NUMBER)
@click.argument("name")
@json_option
def finish_challenge(project_name: str, number: int, name: str) -> None:
    """Freeze the corrected version, and rescore on it."""
    project = open_project(project_name)
    from evaluation.actions.rescoring import request_correction
    from labeling.queries.challenges import find_challenge
    from workspace.access import OPERATOR

    _report_rescoring(project, finish(request_correction(OPERATOR, find_challenge(project, number), name)))


@click.command()
@click.argument("project_name", metavar="PROJECT")
@click.argument("name")
@json_option
def rescore(project_name: str, name: str) -> None:
    """Judge earlier candidates on a newer gold set, using no attempt."""
    project = open_project(project_name)
    from evaluation.actions.rescoring import request_rescoring
    from labeling.queries.gold_sets import find_gold_set
    from workspace.access import OPERATOR

    _report_rescoring(project, finish(request_rescoring(OPERATOR, find_gold_set(project, name))))


@click.command()
@click.argument("project_name", metavar="PROJECT")
@click.argument("name")
@click.option("--split", type=click.Choice(["test", "dev"]), default="test", show_default=True)
@click.option("--question", default="", help="[default: the first]")
@json_option
def history(project_name: str, name: str, split: str, question: str) -> None:
    """Set all candidates on a gold set side by side."""
    project = open_project(project_name)
    from labeling.queries.gold_sets import find_gold_set

    found = _history(find_gold_set(project, name), split, question)
    report(found, *history_lines(found))


def _history(gold: "GoldSet", split: str = "test", question: str = "") -> dict[str, Any]:
    from evaluation.queries.side_by_side import history_rows, runs_on, with_earlier
    from workspace.models import Role

    card = gold.card.card
    key = card.question(question or card.questions[0].key).key
    rows = history_rows(gold, with_earlier(runs_on(gold, split)), key, Role.LEAD)
    return {"name": gold.name, "split": split, "question": key, "runs": rows}


def _report_rescoring(project: "Project", result: dict[str, Any]) -> None:
    found = _history(project.gold_sets.get(number=result["version"]))
    summary = "Rescored on {name}: {rescored:,}. Verdicts changed: {changed:,}.".format(**result)
    report(found | result, summary, *result["notes"], "", *history_lines(found))


COMMANDS = (silver, challenge, rescore, history)
