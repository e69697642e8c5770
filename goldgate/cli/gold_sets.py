"""Commands that freeze, export, verify and evaluate on a gold set."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from goldgate.cli.output import FILE, finish, json_option, open_project, report

EXIT_STATUS = {"PASS": 0, "FAIL": 1, "INCONCLUSIVE": 3}
_SLICES_SHOWN = 40


@click.command()
@click.argument("project_name", metavar="PROJECT")
@click.argument("name")
@click.option("--dev-share", type=float, default=0.3, show_default=True, help="The share kept for tuning.")
@click.option("--agreed-only", is_flag=True, help="Leave open disputes out. Nothing can then pass.")
@click.option("--keep-duplicates", is_flag=True, help="Repeated texts are real traffic: keep each.")
@click.option("--split-by", type=click.Choice(["hash", "date", "group"]), default="hash", show_default=True)
@click.option("--group-column", metavar="COL", default="", help="With --split-by group.")
@click.option("--fresh-test", is_flag=True, help="Leave out test tickets that were exported or scored.")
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
        result, f"Froze {result['name']}: {_sizes(result)}.", *left_out, *result["notes"], f"Digest {result['digest']}"
    )


@click.command()
@click.argument("project_name", metavar="PROJECT")
@click.argument("name")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--inputs-only", is_flag=True, help="Nothing derived from labels.")
@json_option
def export(project_name: str, name: str, folder: Path, inputs_only: bool) -> None:
    """Write a gold set to a new or empty folder."""
    project = open_project(project_name)
    from labeling.actions.exporting import export_to_folder
    from labeling.goldset.folder import Contents
    from labeling.queries.gold_sets import find_gold_set
    from workspace.access import OPERATOR

    contents = Contents.INPUTS if inputs_only else Contents.FULL
    result = export_to_folder(OPERATOR, find_gold_set(project, name), contents, folder)
    report(result | {"folder": str(folder)}, f"Exported {_sizes(result)} to {folder}.", f"Digest {result['digest']}")


def _sizes(result: dict[str, Any]) -> str:
    return f"{result['test']:,} test and {result['dev']:,} dev tickets"


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@json_option
def verify(folder: Path) -> None:
    """Check an exported folder against its manifest."""
    from labeling.goldset.verify import verify_folder

    found = verify_folder(folder)
    lines = ["The folder does not verify.", *found.problems] if found.problems else [f"Verified. Digest {found.digest}"]
    report({"verified": not found.problems, "digest": found.digest, "problems": found.problems}, *lines)
    click.get_current_context().exit(1 if found.problems else 0)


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
    report(scorecard | result, *_scorecard_lines(scorecard), *result["notes"])
    click.get_current_context().exit(EXIT_STATUS[scorecard["verdict"]])


def _scorecard_lines(scorecard: dict[str, Any]) -> Iterator[str]:
    from evaluation.scoring.wording import target, written_ends

    yield f"{scorecard['verdict']}: {scorecard['reason']}"
    caveats = [caveat for caveat in scorecard["caveats"] if caveat[1:-1] not in scorecard["reason"]]
    yield from filter(
        None, [scorecard["enough"], *caveats, scorecard["risk"], scorecard["bursts"], scorecard["action"]]
    )
    yield ""
    for each in scorecard["criteria"]:
        ends = defaultdict(lambda: "undefined", written_ends(each, each["metric"]))
        interval = f" ({ends['low']} to {ends['high']})" if ends.keys() - {"value"} else ""
        wanted = target(each["at_least"], each["at_most"], each["metric"])
        yield f"{each['verdict']:<14}{each['title']}: {ends['value']}{interval}, needs {wanted}"
    yield "\nBaselines"
    yield from (f"{row['verdict'] or 'not scored':<14}{row['name']}" for row in scorecard["baselines"])
    if delivery := scorecard["delivery"]:
        yield f"\nFell back to {delivery['fallback']}, and counted below only as tickets: {delivery['fell_back']:,}."
    if concurrency := scorecard["calls"].get("concurrency"):
        violations = sum(question["violations"] for question in scorecard["questions"])
        yield f"Calls at once: {concurrency}. Answers outside the label set: {violations:,}."
    yield f"\n{'tickets':>9}{'answered':>10}{'abstained':>11}{'wrong':>8}  slice"
    several = len(scorecard["questions"]) > 1
    for row in scorecard["slices"][:_SLICES_SHOWN]:
        name = f"{row['question']}: {row['slice']}" if several else row["slice"]
        yield f"{row['total']:>9,}{row['answered']:>10,}{row['abstained']:>11,}{row['wrong']:>8,}  {name}"
    if (more := len(scorecard["slices"]) - _SLICES_SHOWN) > 0:
        yield f"{more:,} more slices are on the scorecard page and in --json."
    if scorecard["attempt"]:
        yield f"\nAttempt {scorecard['attempt']} on these test tickets."
    if scorecard["ignored"]:
        yield f"Rows for other tickets, ignored: {scorecard['ignored']:,}."


COMMANDS = (freeze, export, verify, evaluate)
