"""The command that judges a candidate on a server, for a CI pipeline."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from goldgate.cli.evaluation import evidence_options
from goldgate.cli.output import FILE, json_option, report
from goldgate.cli.scorecards import EXIT_STATUS
from workspace.errors import Invalid, Refusal

if TYPE_CHECKING:
    from goldgate.gate.reports import Report

_REPORT = click.Path(dir_okay=False, path_type=Path)


def _number_or_file(context: click.Context, option: click.Parameter, value: str) -> Any:
    return int(value) if value.isdecimal() else FILE.convert(value, option, context)


@click.command()
@click.argument("project")
@click.argument("gold_set", metavar="NAME")
@click.option("--url", envvar="GOLDGATE_URL", show_envvar=True, required=True, help="The server's address.")
@click.option(
    "--plan",
    metavar="FILE|NUMBER",
    required=True,
    callback=_number_or_file,
    help="A locked plan. With a lead's token, a new file is locked.",
)
@click.option("--predictions", type=FILE, required=True)
@click.option("--split", type=click.Choice(["test", "dev"]), default="test", show_default=True)
@click.option("--candidate", "name", default="", help="The candidate's name.  [default: the file's]")
@evidence_options
@click.option("--against-candidate", metavar="NAME", default="", help="Compare with this earlier candidate instead.")
@click.option("--provenance", type=FILE, help="Where the candidate came from, as YAML or JSON.")
@click.option("--junit", type=_REPORT, help="Write the criteria to this file as JUnit XML.")
@click.option("--markdown", type=_REPORT, help="Write the scorecard to this file as Markdown.")
@click.option("--timeout", type=click.IntRange(1), default=1800, show_default=True, help="Seconds to wait in all.")
@json_option
def gate(
    project: str,
    url: str,
    plan: int | Path,
    provenance: Path | None,
    junit: Path | None,
    markdown: Path | None,
    timeout: int,
    **fields: Any,
) -> None:
    """Judge predictions on a server, and exit with the verdict.

    The token comes from GOLDGATE_TOKEN.
    """
    import asyncio

    from goldgate.gate.client import Client
    from goldgate.gate.judging import judge
    from goldgate.gate.reports import refusal_report, verdict_report

    inputs = {os.path.realpath(given) for given in (plan, provenance, *fields.values()) if isinstance(given, Path)}
    outputs = [os.path.realpath(path) for path in (junit, markdown) if path]
    if len({*outputs} - inputs) < len(outputs):
        raise Invalid("--junit and --markdown each need a file of their own.")
    # Before an attempt is used, and so that an earlier PASS is not left lying there if this process is killed.
    _write(refusal_report(Refusal("The gate did not finish.")), junit, markdown)
    try:
        client = Client(url, os.environ.get("GOLDGATE_TOKEN", "").strip(), project)
        judged = asyncio.run(judge(client, plan, fields, provenance, timeout))
    except Refusal as refusal:
        _write(refusal_report(refusal), junit, markdown)
        raise
    status, found = EXIT_STATUS[judged.scorecard["verdict"]], verdict_report(judged)
    _write(found, junit, markdown)
    report(judged.scorecard | judged.result | {"url": judged.page}, *found.lines)
    click.get_current_context().exit(status)


def _write(found: "Report", junit: Path | None, markdown: Path | None) -> None:
    from goldgate.gate.reports import as_junit, as_markdown

    for path, form in ((junit, as_junit), (markdown, as_markdown)):
        try:
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(form(found), "utf-8")
        except OSError as error:  # Click takes any broken pipe for standard output's, and exits with 1.
            raise Invalid(f"{path} cannot be written: {error.strerror}.") from None


COMMANDS = (gate,)
