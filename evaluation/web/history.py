"""Every candidate on a gold set, side by side."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST

from evaluation.actions.rescoring import request_rescoring
from evaluation.queries.disclosure import Json
from evaluation.queries.side_by_side import METRICS, history_rows, not_rescored, runs_on, with_earlier
from evaluation.scoring.metrics import METRICS as KNOWN
from labeling.goldset.digest import DEV, SPLITS, TEST
from labeling.models import GoldSet
from workspace.access import LEADS, READERS
from workspace.models.lookups import one
from workspace.web.pages import ProjectRequest, go, paged, project_page


@project_page(READERS)
def history(request: ProjectRequest, number: int) -> HttpResponse:
    sets = request.project.gold_sets
    gold: GoldSet = one(sets.select_related("card"), number=number)
    card, split = gold.card.card, DEV if request.GET.get("split") == DEV else TEST
    question = card.question(request.GET.get("question") or card.questions[0].key).key
    page = paged(request, with_earlier(runs_on(gold, split)))
    rows = [_row(each) for each in history_rows(gold, page, question, request.role)]
    context = {
        "gold": gold,
        "versions": sets.order_by("number").values("number", "name"),
        "split": split,
        "splits": SPLITS,
        "question": question,
        "questions": [each.key for each in card.questions],
        "titles": [KNOWN[metric].title for metric in METRICS],
        "page": page,
        "rows": rows,
        "rescored": [row for row in rows if row["before"]],
        "changed": sum(row["changed"] for row in rows),
        "left_behind": not_rescored(gold, TEST).count() if split == TEST else 0,
    }
    return render(request, "evaluation/history.html", context)


def _row(row: Json) -> Json:
    unmet = [each["title"] for each in row["criteria"] if each["verdict"] != "PASS"]
    figures = [row["metrics"].get(metric) for metric in METRICS]
    return row | {"unmet": unmet, "met": len(row["criteria"]) - len(unmet), "figures": figures}


@project_page(LEADS)
@require_POST
def rescore(request: ProjectRequest, number: int) -> HttpResponse:
    gold = one(request.project.gold_sets.all(), number=number)
    return go(request, "job", request_rescoring(request.user, gold).pk)


routes = [
    path("scorecards/history/<id:number>/", history, name="history"),
    path("scorecards/history/<id:number>/rescore/", rescore, name="rescore"),
]
