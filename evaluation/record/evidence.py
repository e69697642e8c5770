"""The sections of a record that only some runs have. An older scorecard lacks their keys."""

from collections.abc import Iterator

from evaluation.plan import Plan
from evaluation.record.criteria import criteria_section, interval, interval_title
from evaluation.record.parts import NONE, Json, section
from evaluation.scoring import accounts
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.sanity import sanity_findings


def question_evidence(scorecard: Json, question: Json, suffix: str) -> Iterator[Json]:
    if compared := accounts.compared(scorecard, question):
        rows = list(map(_change, accounts.changes(question)))
        head = ["Metric", "Incumbent", "Candidate", "Change", interval_title(scorecard)] if rows else []
        yield section(f"Against the incumbent{suffix}", head=head, rows=rows, notes=[compared])
    if calibrated := accounts.calibrated(question):
        yield section(f"Calibration{suffix}", notes=[calibrated, accounts.scaled(question)])


def run_evidence(scorecard: Json, plan: Plan) -> Iterator[Json]:
    if findings := list(sanity_findings(scorecard)):
        yield section("Sanity checks", notes=[*findings, "These change no verdict."])
    if leakage := scorecard.get("leakage"):
        notes = [accounts.leaked(scorecard), f"These are the criteria on the other {leakage['tickets']:,}."]
        yield criteria_section("Leakage", scorecard, leakage["criteria"], notes)
    elif leaked := accounts.leaked(scorecard):
        yield section("Leakage", notes=[leaked])
    if drifted := accounts.drifted(scorecard):
        yield _drift(scorecard, drifted)
    if (order := plan.stability) and any(METRICS[each.metric].needs == "order" for each in plan.criteria):
        yield section(
            "Stability",
            facts={"Grouped by": order.group, "In order of": order.time or "The ticket's date"},
            notes=["A block is a run of equal answers within a group. The figures are among the criteria."],
        )
    if groups := accounts.ready_groups(scorecard):
        yield section("Groups", notes=[groups])


def _change(row: Json) -> list[str]:
    figures = [row.get(name, NONE) for name in ("incumbent", "candidate", "value")]
    return [row["title"], *figures, interval(row.get("low"), row.get("high"))]


def _drift(scorecard: Json, account: str) -> Json:
    def cells(row: Json) -> list[str]:
        moved = f"{row['of']}: {row['before']} to {row['now']}"
        return [row["title"], moved, row["value"], row["limit"], "Yes" if row["alert"] else "No"]

    head = ["Compared", "Gold set to recent", "Measured", "Limit", "Alert"]
    unbound = "" if scorecard["drift"]["binding"] else "The plan sets no limit on drift, so this changed no verdict."
    return section("Drift", head=head, rows=list(map(cells, accounts.drift_rows(scorecard))), notes=[account, unbound])
