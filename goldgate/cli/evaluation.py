"""Commands that judge a candidate."""

from pathlib import Path

import click

from goldgate.cli.output import FILE, finish, json_option, open_project, report
from goldgate.cli.scorecards import EXIT_STATUS, scorecard_lines


@click.command()
@click.argument("project_name", metavar="PROJECT")
@click.argument("name")
@click.option("--plan", "plan_file", type=FILE, required=True, help="The acceptance plan, which this locks.")
@click.option("--predictions", type=FILE)
@click.option("--endpoint", metavar="NAME", default="", help="Call this endpoint instead. A stopped run resumes.")
@click.option("--endpoint-version", default="", help="[default: the last registered]")
@click.option("--split", type=click.Choice(["test", "dev"]), default="test", show_default=True)
@click.option("--candidate", default="", help="The candidate's name.  [default: the file's]")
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
) -> None:
    """Judge predictions or an endpoint, and exit with the verdict."""
    if bool(predictions or candidate) == bool(endpoint or endpoint_version) or not (predictions or endpoint):
        raise click.UsageError("Give either --predictions (and --candidate) or --endpoint (and --endpoint-version).")
    project = open_project(project_name)
    from evaluation.actions.endpoints import request_endpoint_run
    from evaluation.actions.plans import lock_plan
    from evaluation.actions.runs import request_run
    from evaluation.plan import Plan
    from evaluation.queries.endpoints import find_endpoint
    from labeling.queries.gold_sets import find_gold_set
    from workspace.access import OPERATOR

    gold = find_gold_set(project, name)
    plan = lock_plan(OPERATOR, project, Plan.read(plan_file.read_bytes(), plan_file.name), gold.card.card)
    if predictions:
        with predictions.open("rb") as stream:
            job = request_run(OPERATOR, gold, plan, split, (predictions.name, stream), candidate)
    else:
        job = request_endpoint_run(OPERATOR, gold, plan, split, find_endpoint(project, endpoint, endpoint_version))
    result = finish(job)
    scorecard = project.runs.get(number=result["run"]).scorecard
    report(scorecard | result, *scorecard_lines(scorecard), *result["notes"])
    click.get_current_context().exit(EXIT_STATUS[scorecard["verdict"]])


COMMANDS = (evaluate,)
