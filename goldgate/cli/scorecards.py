"""A scorecard as lines of text."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

EXIT_STATUS = {"PASS": 0, "FAIL": 1, "INCONCLUSIVE": 3}
_SLICES_SHOWN = 40


def scorecard_lines(scorecard: dict[str, Any]) -> Iterator[str]:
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
