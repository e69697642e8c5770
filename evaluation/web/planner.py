"""The planner before labeling: the tickets and hours that a plan needs."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from evaluation.models import PlanVersion
from evaluation.planning.needs import effort
from evaluation.queries.forecast import forecast, team_habits
from evaluation.queries.outlooks import before_labeling
from evaluation.web.assumptions import AssumptionsForm
from labeling.queries.cards import current_card
from labeling.queries.freeze_preview import usual_options
from labeling.queries.tickets import in_need_of_labels
from labeling.settling import MACHINE_MADE, SETTLED
from workspace.access import LEADS
from workspace.models.lookups import one
from workspace.web.pages import ProjectRequest, project_page


class PlannerForm(AssumptionsForm):
    dev_percent = forms.IntegerField(
        label="Dev share, in percent", min_value=0, max_value=99, help_text="Labeled too, but not in the test."
    )


@project_page(LEADS)
def planner(request: ProjectRequest, number: int) -> HttpResponse:
    project = request.project
    version: PlanVersion = one(project.plans.all(), number=number)
    current = current_card(project)
    version.plan.check(current.card)
    dev_percent = round(100 * usual_options(project).dev_share)
    form = PlannerForm(request.POST, before_labeling(version, current), team_habits(project), dev_percent=dev_percent)
    context = {"version": version, "form": form}
    if not form.is_valid():
        return render(request, "evaluation/planner/plan.html", context | {"rows": form.rows(None)})

    data, found = form.cleaned_data, forecast(form.assumed(), version.plan, attempt=1)
    needed = effort(found.tickets, data["dev_percent"] / 100, data["overlap"], data["seconds"])
    settled = project.results.filter(status__in=SETTLED).exclude(status__in=MACHINE_MADE).count()
    to_label = max(0, needed.tickets - settled)
    answer = {
        "rows": form.rows(found),
        "forecast": found,
        "effort": needed,
        "settled": settled,
        "to_label": to_label,
        "unlabeled": in_need_of_labels(project)[:to_label].count(),  # It is shown only if they are too few.
    }
    return render(request, "evaluation/planner/plan.html", context | answer)
