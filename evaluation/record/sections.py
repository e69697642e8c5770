"""A test run in words and tables."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from evaluation.plan import LEAST_COST, Plan
from evaluation.record.criteria import criteria_section
from evaluation.record.evidence import question_evidence, run_evidence
from evaluation.record.parts import NONE, Json, section
from evaluation.record.provenance import RunProvenance
from evaluation.scoring.accounts import design_notice, erased_notice
from evaluation.scoring.measurement import ALL
from evaluation.scoring.wording import cutoff, rounded
from labeling.card import Card, Question
from workspace.text import counted

_COUNTS = ("total", "correct", "wrong", "abstained")


@dataclass(frozen=True)
class Subject:
    """The run that is decided on, under the names that things have at this moment."""

    project: str
    run: int
    candidate: str
    gold_set: str
    plan_title: str
    card: Card
    plan: Plan
    provenance: RunProvenance
    attempts: list[list[str]]  # each test run on these tickets: number, attempt, candidate, gold set, verdict


def sections(subject: Subject, scorecard: Json, ticked: Collection[str] | None = None) -> Iterator[Json]:
    card, digests = subject.card, scorecard["digests"]
    yield section(
        "Summary",
        facts={
            "Project": subject.project,
            "Task": card.task,
            "Consumer": card.consumer or "The card names none.",
            "Candidate": subject.candidate,
            "Calls": _calls(scorecard),
            "Verdict": f"{scorecard['verdict']}. {scorecard['reason']}",
            "The plan's action": scorecard["action"] or "The plan states none.",
        },
    )
    rule = "A criterion passes only when its whole interval meets the target. A blocker is judged on its count."
    yield criteria_section("Criteria", scorecard, scorecard["criteria"], [rule, design_notice(scorecard)])
    caveats = [*scorecard.get("blockers", ()), *scorecard["caveats"], scorecard["risk"], scorecard["bursts"]]
    caveats.append(erased_notice(scorecard))
    yield section("Caveats", notes=caveats if any(caveats) else ["The run has none."])
    for found in scorecard["questions"]:
        question = card.question(found["key"])
        suffix = f": {question.key}" if card.questions[1:] else ""
        yield _results(f"Results and baselines{suffix}", subject, scorecard, found)
        yield from question_evidence(scorecard, found, suffix)
        yield _costs(f"Costs{suffix}", subject.plan, question, found)
    yield from run_evidence(scorecard, subject.plan)
    yield from subject.provenance.sections(ticked)
    yield section(
        "Attempts",
        head=["Run", "Attempt", "Candidate", "Gold set", "Verdict"],
        rows=subject.attempts,
        notes=[f"This is run {subject.run}: attempt {scorecard['attempt']}, of {subject.plan.attempts} planned."],
    )
    yield section(
        "Digests",
        facts={
            f"Gold set {subject.gold_set}": digests["gold_set"],
            subject.plan_title: digests["plan"],
            "Predictions": digests["predictions"],
            "The incumbent's predictions": digests.get("incumbent", ""),
            "Training file": (scorecard.get("training") or {}).get("digest", ""),
            "Seed and scorer": f"Seed {scorecard['seed']}, scorer version {scorecard['scorer']}",
        },
    )


def _calls(scorecard: Json) -> str:
    """The conditions that latency and cost were measured under. Empty for a file without a deadline."""
    calls, delivery = scorecard["calls"], scorecard["delivery"] or {}
    stated = {
        "Model {}.": calls.get("model"),
        "Concurrency {}.": calls.get("concurrency"),
        "Deadline {:g} ms.": delivery.get("deadline_ms"),
        "Fallback “{}”.": delivery.get("fallback"),
    }
    return " ".join(words.format(value) for words, value in stated.items() if value)


def _results(title: str, subject: Subject, scorecard: Json, found: Json) -> Json:
    def row(name: str, counts: Json, cost: float | None, verdict: str | None) -> list[str]:
        figures = [NONE if counts.get(kind) is None else f"{counts[kind]:,}" for kind in _COUNTS]
        return [name, *figures, NONE if cost is None else rounded(cost, "cost"), verdict or "Not scored"]

    key, baselines = found["key"], scorecard["baselines"]
    whole: Json = next((each for each in scorecard["slices"] if (each["question"], each["slice"]) == (key, ALL)), {})
    rows = [
        row(f"Candidate: {subject.candidate}", whole, found["cost"] and found["cost"]["value"], scorecard["verdict"])
    ]
    for baseline in baselines:
        counts: Json = next((each for each in baseline["questions"] if each["key"] == key), {})
        rows.append(row(baseline["name"], counts, counts.get("cost"), baseline["verdict"]))
    notes = [scorecard["enough"], *(f"{each['name']}: {each['reason']}" for each in baselines if not each["verdict"])]
    notes += ["The counts are raw. Any cost is weighted."] if scorecard.get("design") else []
    if whole.get("fallback"):
        fallback = scorecard["delivery"]["fallback"]
        wrong = f", which got {found['fallback_wrong']:,} wrong" if found["fallback_wrong"] else ""
        notes.append(f"The candidate's other {counted(whole['fallback'], 'ticket')} fell back to “{fallback}”{wrong}.")
    head = ["Judged", "Tickets", "Correct", "Wrong", "Abstained", "Cost per ticket", "Verdict"]
    return section(title, head=head, rows=rows, notes=notes)


def _costs(title: str, plan: Plan, question: Question, found: Json) -> Json:
    own = plan.for_question(question)
    threshold = "None. Every answer counts."
    if own.threshold == LEAST_COST:
        threshold = "The answer of least expected cost is taken, or none where a person is cheaper."
    elif found["threshold"]:
        tuned = ", as tuned on dev" if own.threshold == "tune" else ""
        threshold = f"An answer with a confidence below {cutoff(found['threshold'])} abstains{tuned}."
    if (costs := own.costs) is None:
        return section(title, facts={"Prices": "The plan has none.", "Threshold": threshold})

    def named(labels: Sequence[str]) -> str:
        return " or ".join(question.titles.get(label, label) for label in labels) or "any label"

    prices = [
        *([("The call, on every ticket", costs.call)] if costs.call else []),
        ("Abstaining", costs.abstain),
        *(
            (f"Wrong: the truth is {named(rule.truth)}, the answer {named(rule.answer)}", rule.cost)
            for rule in costs.rules
        ),
        ("Any other wrong answer" if costs.rules else "A wrong answer", costs.wrong),
    ]
    head = ["Outcome", f"Price in {costs.unit}" if costs.unit else "Price"]
    rows = [[outcome, f"{price:.12g}"] for outcome, price in prices]
    return section(title, facts={"Threshold": threshold}, head=head, rows=rows)
