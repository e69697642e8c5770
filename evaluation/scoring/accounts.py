"""A scorecard's evidence in sentences, for whatever shows it. Withheld figures are left out."""

from collections.abc import Iterator, Mapping
from typing import Any

from evaluation.scoring.metric_kinds import OF_CONFIDENCE
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.weighting import COMPARISON
from evaluation.scoring.wording import as_clause, rounded, written_ends
from workspace.text import counted

Json = Mapping[str, Any]

_EVEN = 0.01  # between mean confidence and accuracy


def erased_notice(scorecard: Json) -> str:
    if not (erased := scorecard.get("erased")):
        return ""
    return f"Erased: {counted(erased, 'ticket')}. They count as before, but have no text for a candidate to read."


def design_notice(scorecard: Json) -> str:
    if not (found := scorecard.get("design")):
        return ""
    pool = counted(found["population"], "ticket")
    if found["kind"] == COMPARISON:
        return (
            f"The two differ on {found['strata'][0]['share']:.1%} of {pool}, and only such tickets were labeled. "
            "The change is that of all tickets. The counts are raw, and say nothing of either candidate alone."
        )
    return (
        f"The test was drawn from {len(found['strata'])} strata of {pool}. Every rate, cost and interval is weighted "
        "by their shares. Counts are raw, so they do not divide into the rates."
    )


def compared(scorecard: Json, question: Json) -> str:
    if not (found := question.get("comparison")):
        return ""
    name = scorecard["incumbent"]["name"]
    if found["fixed"] is None:
        return f"The comparison with “{name}” rests on too few test tickets to be shown."
    return (
        f"It differs from “{name}” on {found['differ']:,} of {counted(found['tickets'], 'ticket')}: "
        f"{found['fixed']:,} fixed and {found['broken']:,} newly broken."
    )


def changes(question: Json) -> list[dict[str, str]]:
    """{title, incumbent, candidate, value, low, high}, in words."""
    return [
        {"title": row["title"], "metric": row["metric"]}
        | {side: rounded(row[side], row["metric"]) for side in ("incumbent", "candidate") if row[side] is not None}
        | written_ends(row, row["metric"])
        for row in (question.get("comparison") or {}).get("metrics", ())
    ]


def calibrated(question: Json) -> str:
    if not (found := question.get("calibration")):
        return ""
    if found["reason"]:
        return f"Calibration is not reported. {found['reason']}"
    own = found["before"]
    gap = own["confidence"] - own["accuracy"]
    leaning = "Overconfident" if gap > _EVEN else "Underconfident" if gap < -_EVEN else "Even on average"
    return (
        f"{leaning}: it is {rounded(own['confidence'], 'ece')} sure and {rounded(own['accuracy'], 'ece')} right. "
        f"ECE {rounded(own['ece'], 'ece')}, Brier score {rounded(own['brier'], 'brier')}."
    )


def scaled(question: Json) -> str:
    if not (after := (found := question.get("calibration") or {}).get("after")):
        return ""
    gain = "" if found["gain"] is None else f", a gain of {rounded(found['gain'], 'brier_gain')}"
    return (
        f"With a temperature of {found['temperature']:.3g}, fitted on dev: "
        f"ECE {rounded(after['ece'], 'ece')}, Brier score {rounded(after['brier'], 'brier')}{gain}."
    )


def leaked(scorecard: Json) -> str:
    if not (found := scorecard.get("training")) or found["identical"] is None:
        return ""
    among = f"the training file's {counted(found['rows'], 'row')}"
    if not found["identical"] + found["near"]:
        return f"No ticket's text is among {among}."
    identical = counted(found["identical"], "ticket")
    return f"Leaked: {identical} with an identical text among {among}, and {found['near']:,} with a near-identical one."


def drifted(scorecard: Json) -> str:
    if not (found := scorecard.get("drift")):
        return ""
    alerts = [as_clause(each["title"]) for each in found["checks"] if each["alert"]]
    absent = f" The file lacks {', '.join(found['not_compared'])}." if found["not_compared"] else ""
    state = f"have drifted in {', '.join(alerts)}" if alerts else "show no drift"
    return f"{found['tickets']:,} recent tickets {state}.{absent}"


def drift_rows(scorecard: Json) -> Iterator[dict[str, Any]]:
    """{title, value, limit, alert, of, before, now}, in words."""
    for check in (scorecard.get("drift") or {}).get("checks", ()):
        value, limit = check["value"], check["limit"]
        if check["kind"] == "psi":
            figures = {"value": f"PSI {rounded(value, 'brier', limit)}", "limit": f"{limit:g}"}
        else:
            figures = {"value": rounded(value, "coverage", limit, change=True), "limit": f"{100 * limit:g} points"}
        ends = {
            end: f"{check[end]:,.4g}" if check["of"] == "median" else rounded(check[end], "coverage")
            for end in ("before", "now")
        }
        yield dict(check) | figures | ends


def ready_groups(scorecard: Json) -> str:
    if not (found := scorecard.get("groups")):
        return ""
    needs = found["needs"]
    return (
        f"Enough data for a calibration of their own: {found['ready']:,} of {counted(found['groups'], 'group')} "
        f"by {found['column']}. That takes {counted(needs['labels'], 'labeled ticket')}, "
        f"{counted(needs['days'], 'day')} and {counted(needs['distinct_labels'], 'distinct label')}."
    )


def judges_calibration(scorecard: Json, question: Json) -> bool:
    asked = (each["metric"] for each in scorecard["criteria"] if each["question"] == question["key"])
    return any(METRICS[name].needs in OF_CONFIDENCE for name in asked)


def evidence_sentences(scorecard: Json) -> list[str]:
    """Nothing, unless the run was given more than predictions or its plan asks for more."""
    sentences = []
    for question in scorecard["questions"]:
        own = [compared(scorecard, question)]
        own += [calibrated(question), scaled(question)] if judges_calibration(scorecard, question) else []
        sentences += [f"{question['key']}: {each}" if scorecard["questions"][1:] else each for each in own if each]
    return [*sentences, *filter(None, (account(scorecard) for account in (leaked, drifted, ready_groups)))]
