"""Commands that judge a candidate."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import click

from goldgate.cli.output import FILE, finish, json_option, open_project, report
from goldgate.cli.scorecards import EXIT_STATUS, scorecard_lines

Command = Callable[..., None]

_split = click.option("--split", type=click.Choice(["test", "dev"]), default="test", show_default=True)
_EVIDENCE = {
    "--against": "The incumbent's predictions, to compare with.",
    "--training": "The training file or the prompt's examples, to check for leakage and seen groups.",
    "--recent": "Recent tickets or predictions, to check for drift.",
}


def evidence_options(command: Command) -> Command:
    for name, help_text in reversed(_EVIDENCE.items()):
        command = click.option(name, type=FILE, help=help_text)(command)
    return command


@click.command()
@click.argument("project_name", metavar="PROJECT")
@click.argument("name")
@click.option("--plan", "plan_file", type=FILE, required=True, help="The acceptance plan, which this locks.")
@click.option("--predictions", type=FILE)
@click.option("--endpoint", metavar="NAME", default="", help="Call this endpoint instead. A stopped run resumes.")
@click.option("--endpoint-version", default="", help="[default: the last registered]")
@_split
@click.option("--candidate", default="", help="The candidate's name.  [default: the file's]")
@evidence_options
@click.option("--against-candidate", metavar="NAME", default="", help="Compare with this earlier candidate instead.")
@click.option("--provenance", type=FILE, help="Where the candidate came from, as YAML or JSON.")
@json_option
def evaluate(
    project_name: str,
    name: str,
    plan_file: Path,
    predictions: Path | None,
    endpoint: str,
    endpoint_version: str,
    split: str,
    candidate: str,
    against_candidate: str,
    provenance: Path | None,
    **files: Path | None,
) -> None:
    """Judge predictions or an endpoint, and exit with the verdict."""
    if bool(predictions or candidate) == bool(endpoint or endpoint_version) or not (predictions or endpoint):
        raise click.UsageError("Give either --predictions (and --candidate) or --endpoint (and --endpoint-version).")
    if against_candidate and files["against"]:
        raise click.UsageError("Give either --against or --against-candidate.")
    project = open_project(project_name)
    from evaluation.actions.attachments import Attachments
    from evaluation.actions.plans import lock_plan
    from evaluation.actions.provenance import give_provenance
    from evaluation.actions.runs import request_run
    from evaluation.plan import Plan
    from evaluation.provenance import read_provenance
    from evaluation.queries.runs import find_candidate
    from labeling.queries.gold_sets import find_gold_set
    from workspace.access import OPERATOR

    gold = find_gold_set(project, name)
    stated = provenance and read_provenance(provenance.read_bytes(), provenance.name)
    earlier: dict[str, Any] = {"against": find_candidate(project, against_candidate)} if against_candidate else {}
    plan = lock_plan(OPERATOR, project, Plan.read_file(plan_file), gold.card.card)
    with ExitStack() as stack:

        def upload(path: Path) -> tuple[str, IO[bytes]]:
            return path.name, stack.enter_context(path.open("rb"))

        uploads: dict[str, Any] = {kind: upload(path) for kind, path in files.items() if path}
        attached = Attachments(**uploads | earlier)
        if predictions:
            job = request_run(OPERATOR, gold, plan, split, upload(predictions), candidate, attached=attached)
        else:
            from evaluation.actions.endpoints import request_endpoint_run
            from evaluation.queries.endpoints import find_endpoint

            called = find_endpoint(project, endpoint, endpoint_version)
            job = request_endpoint_run(OPERATOR, gold, plan, split, called, attached)
    result = finish(job)
    run = project.runs.get(number=result["run"])
    if stated:
        give_provenance(OPERATOR, run, stated)
    _conclude(run.scorecard | result)


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--plan", type=FILE, required=True, help="The acceptance plan.")
@click.option("--predictions", type=FILE, required=True)
@_split
@evidence_options
@json_option
def score(folder: Path, **inputs: Any) -> None:
    """Judge predictions on an export, with no database. It counts no attempts."""
    from goldgate import offline

    _conclude(offline.score(folder, **inputs))


def _conclude(scorecard: dict[str, Any]) -> None:
    report(scorecard, *scorecard_lines(scorecard), *scorecard["notes"])
    click.get_current_context().exit(EXIT_STATUS[scorecard["verdict"]])


COMMANDS = (evaluate, score)
