"""The command that freezes a gold set."""

from typing import Any

import click

from goldgate.cli.output import finish, json_option, open_project, report


@click.command()
@click.argument("project_name", metavar="PROJECT")
@click.argument("name")
@click.option("--dev-share", type=float, default=0.3, show_default=True, help="The share kept for tuning.")
@click.option("--agreed-only", is_flag=True, help="Leave open disputes out. Nothing can then pass.")
@click.option("--keep-duplicates", is_flag=True, help="Repeated texts are real traffic: keep each.")
@click.option("--split-by", type=click.Choice(["hash", "date", "group"]), default="hash", show_default=True)
@click.option("--group-column", metavar="COL", default="", help="With --split-by group.")
@click.option("--fresh-test", is_flag=True, help="Leave out test tickets that were exported or scored.")
@click.option(
    "--design",
    type=click.IntRange(0, 2**31 - 1),
    help="Whose sample is the test; 0 for a random one.  [default: the latest round's]",
)
@json_option
def freeze(project_name: str, name: str, **options: Any) -> None:
    """Freeze the settled tickets as a gold set."""
    project = open_project(project_name)
    from labeling.actions.freezing import request_freeze
    from labeling.goldset.composition import FreezeOptions
    from labeling.goldset.data_card import LEFT_OUT
    from workspace.access import OPERATOR

    result = finish(request_freeze(OPERATOR, project, name, FreezeOptions(**options)))
    left_out = [f"Left out: {n:,} ({LEFT_OUT[why].lower()})" for why, n in result["left_out"].items() if n]
    report(
        result, f"Froze {result['name']}: {sizes(result)}.", *left_out, *result["notes"], f"Digest {result['digest']}"
    )


def sizes(result: dict[str, Any]) -> str:
    return f"{result['test']:,} test and {result['dev']:,} dev tickets"


COMMANDS = (freeze,)
