"""What a scorecard shows of the incumbent, calibration, leakage, drift and groups."""

from evaluation.queries.disclosure import Json
from evaluation.queries.run_tickets import Selection
from evaluation.scoring import accounts
from evaluation.scoring.sanity import sanity_findings
from evaluation.scoring.slices import SEEN, TRAINING_TEXT, parts
from evaluation.scoring.wording import required, rounded, written_ends
from evaluation.web.scorecard.counts import Count
from evaluation.web.scorecard.curves import reliability_chart


def evidence(scorecard: Json) -> Json:
    groups = scorecard.get("groups") or {}
    return {
        "sanity": list(sanity_findings(scorecard)),
        "design": accounts.design_notice(scorecard),
        "erased": accounts.erased_notice(scorecard),
        "leaked": accounts.leaked(scorecard),
        "leakage": _leakage(scorecard),
        "drifted": accounts.drifted(scorecard),
        "drift": list(accounts.drift_rows(scorecard)),
        "ready": accounts.ready_groups(scorecard),
        "groups": [row | {"name": parts(row["slice"])[1]} for row in groups.get("rows", ())],
    }


def question_evidence(scorecard: Json, found: Json) -> Json:
    common = (found.get("sanity") or {}).get("most_common")
    return {
        "margin": common and rounded(common["margin"], "accuracy", change=True),
        "comparison": _comparison(scorecard, found),
        "calibration": _calibration(scorecard, found),
    }


def _comparison(scorecard: Json, question: Json) -> Json | None:
    if not (found := question.get("comparison")):
        return None
    counts = {
        name: Count(found[name], Selection(question["key"], outcome=name)) for name in ("differ", "fixed", "broken")
    }
    return counts | {"sentence": accounts.compared(scorecard, question), "rows": accounts.changes(question)}


def _calibration(scorecard: Json, question: Json) -> Json | None:
    if not (found := question.get("calibration")):
        return None
    bins = [found[side]["bins"] for side in ("before", "after") if found.get(side)]
    return dict(found) | {
        "judged": accounts.judges_calibration(scorecard, question),
        "sentence": accounts.calibrated(question),
        "scaled": accounts.scaled(question),
        "chart": reliability_chart(*bins) if bins and bins[0] else None,
    }


def _leakage(scorecard: Json) -> Json | None:
    if not (found := scorecard.get("leakage")):
        return None

    def cell(criterion: Json) -> Json:
        return written_ends(criterion, criterion["metric"]) | {"verdict": criterion["verdict"]}

    def figure(row: Json, side: str) -> Json:
        return {"value": None if row[side] is None else rounded(row[side], row["metric"])}

    pairs = zip(scorecard["criteria"], found["criteria"], strict=True)
    rows = [(own["title"], required(own), [cell(own), cell(clean)]) for own, clean in pairs]
    about = " for {question}" if scorecard["questions"][1:] else ""
    for row in found["metrics"]:
        if (title := row["title"] + about.format(**row)) not in [each for each, _, _ in rows]:
            rows.append((title, "", [figure(row, "with"), figure(row, "without")]))
    leaked = Count(found["leaked"], Selection(slice=f"{TRAINING_TEXT}={SEEN}"))
    return {"rows": rows, "leaked": leaked, "tickets": found["tickets"]}
