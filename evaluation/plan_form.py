"""The plan as its editor holds it: rates as percentages, a slice in two parts, and a section for each question."""

from decimal import Decimal
from typing import Any

from evaluation.baselines.base import Baseline
from evaluation.criteria import Criterion
from evaluation.plan import Plan, QuestionPlan
from evaluation.plan_checks import DriftLimits, Groups, Order
from evaluation.plan_fields import find_question
from evaluation.scoring import slices
from evaluation.scoring.metrics import METRICS
from labeling.card import OUT_OF_SCOPE, Card
from workspace.errors import Invalid, Problem
from workspace.form_documents import Fields, mapping, rows, text

_TARGETS = ("at_least", "at_most")


def starting_plan(card: Card) -> Plan:
    """Accuracy alone is met by answering only the easiest tickets, so coverage stands beside it."""
    floors = {"answered_accuracy": 0.9, "coverage": 0.7}
    keys = [question.key for question in card.questions] if len(card.questions) > 1 else [""]
    criteria = [{"metric": m, "question": key, "at_least": floor} for key in keys for m, floor in floors.items()]
    actions = {
        "on_pass": "Ship it to a small share of the tickets first.",
        "on_inconclusive": "Do not ship yet. Label more tickets.",
        "on_fail": "Do not ship.",
    }
    return Plan.from_data({"criteria": criteria, **actions})


def as_form(plan: Plan, card: Card) -> Fields:
    own = {_question_key(card, written): _pricing_as_form(part) for written, part in plan.questions.items()}
    criteria = [_criterion_as_form(criterion, card) for criterion in plan.criteria]
    delivery = {
        "baselines": [_baseline_as_form(baseline, card) for baseline in plan.baselines],
        "deadline_ms": _typed(plan.deadline_ms) if plan.deadline_ms else "",
    }
    parts = _pricing_as_form(plan) | _checks_as_form(plan) | delivery
    return plan.model_dump(mode="json") | parts | {"criteria": criteria, "questions": own}


def from_form(form: Fields) -> Plan:
    """Uses `form` up."""
    for criterion in rows(form, "criteria"):
        _read_criterion(criterion)
    for position, baseline in enumerate(rows(form, "baselines"), 1):
        if "mapping" in baseline:
            baseline["mapping"] = _read_mapping(rows(baseline, "mapping"), position)
    _read_checks(form)
    own = {key: _read_pricing(mapping(part)) for key, part in mapping(form.get("questions", {})).items()}
    return Plan.from_data(_read_pricing(form) | {"questions": {key: part for key, part in own.items() if part}})


def _question_key(card: Card, written: str) -> str:
    question = find_question(card, written)
    return question.key if question else written


def _typed(value: float, scale: int = 1) -> str:
    return f"{(Decimal(str(value)) * scale).normalize():f}"


def _criterion_as_form(criterion: Criterion, card: Card) -> Fields:
    form = criterion.model_dump(mode="json")
    form["question"] = _question_key(card, criterion.question)
    form["slice_column"], form["slice_value"] = slices.parts(form.pop("slice"))
    relative, change = form.pop("relative"), form.pop("change")
    form["judged"] = "relative" if relative else "change" if change else ""
    scale = 100 if METRICS[criterion.metric].unit == "rate" or relative else 1
    return form | {end: _typed(form[end], scale) for end in _TARGETS if form[end] is not None}


def _read_criterion(form: Fields) -> None:
    if column := form.pop("slice_column", ""):
        form["slice"] = f"{column}={text(form, 'slice_value')}"
    form.pop("slice_value", None)
    metric, judged = METRICS.get(text(form, "metric")), form.pop("judged", "")
    form |= {"change": bool(judged), "relative": judged == "relative"}
    for end in _TARGETS:
        if metric and (metric.unit == "rate" or form["relative"]) and text(form, end):
            form[end] = text(form, end).removesuffix("%") + "%"


def _checks_as_form(plan: Plan) -> Fields:
    limits = plan.drift or DriftLimits()
    shares = {name: f"{_typed(getattr(limits, name), 100)}%" for name in ("label_mix", "abstention")}
    return {
        "check_leakage": "true" if plan.check_leakage else "",
        "limits_drift": "yes" if plan.drift else "",
        "drift": {"psi": _typed(limits.psi), **shares},
        "stability": (plan.stability or Order.model_construct(group="")).model_dump(),
        "groups": (plan.groups or Groups.model_construct(column="")).model_dump(),
        "checklist": "\n".join(plan.checklist),
    }


def _read_checks(form: Fields) -> None:
    if not form.pop("limits_drift", ""):
        form.pop("drift", None)
    for section, column in (("stability", "group"), ("groups", "column")):
        if not text(mapping(form.get(section, {})), column):
            form.pop(section, None)


def _baseline_as_form(baseline: Baseline, card: Card) -> Fields:
    form = baseline.model_dump(mode="json", exclude_defaults=True)
    for rule in form.get("rules", ()):
        rule["keywords"] = ", ".join(rule.get("keywords", ()))
    form["mapping"] = [{"value": key, "label": label or OUT_OF_SCOPE} for key, label in form.get("mapping", {}).items()]
    return form | {"question": _question_key(card, baseline.question)}


def _read_mapping(typed: list[Fields], position: int) -> dict[str, str]:
    mapped = {text(row, "value"): text(row, "label") for row in typed}
    if len(mapped) < len(typed) or not all([*mapped, *mapped.values()]):
        problem = Problem(f"baselines › {position} › mapping: Give each value once, and choose a label for it.")
        raise Invalid("The plan is not valid.", [problem])
    return mapped


def _pricing_as_form(part: Plan | QuestionPlan) -> Fields:
    form: dict[str, Any] = {"abstaining": part.threshold or "", "threshold": "", "priced": "yes" if part.costs else ""}
    if isinstance(part.threshold, float):
        form |= {"abstaining": "below", "threshold": _typed(part.threshold)}
    return form | {"costs": part.costs.model_dump(mode="json") if part.costs else {}}


def _read_pricing(form: Fields) -> Fields:
    abstaining = form.pop("abstaining", "")
    if abstaining:
        # An empty number must be refused, and not read as no threshold.
        form["threshold"] = (text(form, "threshold") or "missing") if abstaining == "below" else abstaining
    if form.pop("priced", ""):
        costs = mapping(form.setdefault("costs", {}))
        costs["call"] = costs.get("call") or "0"  # likewise for costs that are all empty
    return form
