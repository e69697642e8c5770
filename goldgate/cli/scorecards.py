"""A scorecard as lines of text."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

EXIT_STATUS = {"PASS": 0, "FAIL": 1, "INCONCLUSIVE": 3}
_SLICES_SHOWN = 40


def criterion_figures(criterion: dict[str, Any]) -> str:
    from evaluation.scoring.wording import required, written_ends

    ends = defaultdict(lambda: "undefined", written_ends(criterion, criterion["metric"]))
    interval = f" ({ends['low']} to {ends['high']})" if ends.keys() - {"value"} else ""
    return f"{ends['value']}{interval}, needs {required(criterion)}"


def scorecard_lines(scorecard: dict[str, Any]) -> Iterator[str]:
    """A line break in a name or a slice would start a line of its own, which a CI server may take for a command."""
    for line in _lines(scorecard):
        yield line[:1] + " ".join(line[1:].splitlines())


def _lines(scorecard: dict[str, Any]) -> Iterator[str]:
    from evaluation.scoring.accounts import design_notice, erased_notice, evidence_sentences
    from evaluation.scoring.sanity import sanity_findings

    yield f"{scorecard['verdict']}: {scorecard['reason']}"
    doubts = [*scorecard.get("blockers", ()), *scorecard["caveats"]]
    unsaid = [doubt for doubt in doubts if doubt[1:-1] not in scorecard["reason"]]
    warnings = [scorecard["risk"], scorecard["bursts"], erased_notice(scorecard), *sanity_findings(scorecard)]
    yield from filter(None, [scorecard["enough"], *unsaid, *warnings, design_notice(scorecard), scorecard["action"]])
    yield ""
    yield from (f"{each['verdict']:<14}{each['title']}: {criterion_figures(each)}" for each in scorecard["criteria"])
    if sentences := evidence_sentences(scorecard):
        yield from ("", *sentences)
    if leakage := scorecard.get("leakage"):
        yield f"\nOn the {leakage['tickets']:,} tickets that did not leak"
        yield from (f"{each['verdict']:<14}{each['title']}: {criterion_figures(each)}" for each in leakage["criteria"])
    yield from ["\nBaselines"] if scorecard["baselines"] else ()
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
