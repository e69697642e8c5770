"""Writing a plan and locking it."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from evaluation.actions.plans import lock_plan
from evaluation.baselines.kinds import KINDS, STANDING
from evaluation.plan import Plan
from evaluation.plan_form import as_form, from_form, starting_plan
from evaluation.provenance import TITLES
from evaluation.queries.baselines import try_on_dev
from evaluation.queries.plans import foreseen_hindsight, foreseen_looks, slice_suggestions, tested_plans
from evaluation.scoring import slices
from evaluation.scoring.metrics import METRICS
from evaluation.web.plan_reading import pricing
from labeling.card import Card
from labeling.queries.cards import current_card
from labeling.settling import Status
from workspace.access import LEADS
from workspace.errors import Conflict, Problem
from workspace.form_documents import Fields
from workspace.web.editors import answer, posted_fields, uploaded
from workspace.web.pages import ProjectRequest, go, project_page

_HINDSIGHT = "This is hindsight. On test tickets that were already scored, this plan can be INCONCLUSIVE at best."


@project_page(LEADS)
def new_plan(request: ProjectRequest) -> HttpResponse:
    project, card = request.project, current_card(request.project).card

    def checked(plan: Plan) -> Plan:
        plan.check(card)
        return plan

    def preview() -> Fields:
        plan = checked(from_form(posted_fields(request)))
        context = {"pricing": pricing(plan, card), "hindsight": foreseen_hindsight(project, plan, card)}
        tried = {
            "trial": try_on_dev(project, plan),
            "looks": foreseen_looks(project, plan),
            "listed": plan.baselines,
            "several": len(card.questions) > 1,
        }
        return {
            "html": render_to_string("evaluation/plan/preview.html", context | {"warning": _HINDSIGHT}),
            "trial": render_to_string("evaluation/plan/trial.html", tried),
        }

    def lock() -> Fields:
        plan = checked(from_form(posted_fields(request)))
        if request.POST.get("confirm") != plan.digest() and (found := foreseen_hindsight(project, plan, card)):
            raise Conflict(_HINDSIGHT, map(Problem, found), confirm=plan.digest())
        messages.success(request, f"Plan {lock_plan(request.user, project, plan, card).number} is locked.")
        return {"next": go(request, "new_run")["Location"]}

    def upload() -> Fields:
        return {"document": as_form(checked(Plan.read(*uploaded(request))), card)}

    if request.method == "POST":
        return answer(request, preview=preview, lock=lock, upload=upload)
    versions = {str(version.number): version for version in project.plans.order_by("number")}
    start = versions.get(request.GET.get("from", "")) or next(reversed(versions.values()), None)
    context = {
        "start": start,
        "document": as_form(start.plan if start else starting_plan(card), card),
        "card": card,
        "metrics": METRICS,
        "origins": TITLES,
        "columns": list(slice_suggestions(project).items()),
        "ticket_columns": project.columns.values_list("name", flat=True),
        "kinds": [(kind, {"title": each.title}) for kind, each in KINDS.items() if kind not in STANDING],
        "choices": _choices(card),
        "tested": tested_plans(project).exists(),
    }
    return render(request, "evaluation/plan/edit.html", context)


def _choices(card: Card) -> dict[str, Any]:
    """What the editor's script needs to offer only what fits a criterion or a baseline."""
    sources = slices.FIXED_VALUES[slices.GOLD_SOURCE]
    return {
        "metrics": {
            name: {"explanation": m.explanation, "unit": m.unit, "takes": m.takes, "perQuestion": m.per_question}
            | {"changes": 1 + m.relative if m.compare else 0}  # the kinds of change that it can be judged by
            for name, m in METRICS.items()
        },
        "labels": [(q.key, [(label.key, label.title) for label in q.labels]) for q in card.questions],
        "kinds": {
            kind: {"title": each.title, "explanation": each.explanation, "namesLabels": each.names_labels}
            for kind, each in KINDS.items()
        },
        "standing": [KINDS[kind].title for kind in STANDING],
        "sources": [(source, Status(source).title) for source in sources],
    }
