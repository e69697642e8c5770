"""Commands for rounds and agreement."""

from collections.abc import Iterator
from typing import Any

import click

from goldgate.cli.output import json_option, open_project, report

rounds = click.Group("round", help="Start and close labeling rounds.")

_CONFUSIONS_SHOWN = 5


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


COMMANDS = (rounds, agreement)
