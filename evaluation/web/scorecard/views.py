"""The scorecard, the full list of its slices, and the tickets behind its counts."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from evaluation.actions.run_tickets import open_tickets
from evaluation.models import Run
from evaluation.queries.disclosure import FEWEST_TICKETS, Json, disclosed, ticket_readers
from evaluation.queries.run_tickets import OUTCOME_TITLES, Selection
from evaluation.queries.runs import runs_in_full
from evaluation.queries.side_by_side import rescored_as
from evaluation.scoring.comparison import CHANGES
from evaluation.scoring.outcomes import VIOLATION
from evaluation.scoring.weighting import COMPARISON
from evaluation.scoring.wording import level
from evaluation.web.scorecard.calls import calls_account
from evaluation.web.scorecard.evidence import evidence
from evaluation.web.scorecard.ladder import ladder
from evaluation.web.scorecard.questions import question_section
from evaluation.web.scorecard.slices import bar, has_fallen_back, known_order, slice_name, sorted_slices
from evaluation.web.scorecard.verdict import criteria_rows, sentence
from evaluation.web.top_ups import advice
from labeling.card import Question
from workspace.access import READERS, SUBMITTERS
from workspace.models.lookups import one
from workspace.web.pages import ROWS_PER_PAGE, ProjectRequest, project_page

_TABS = ("", "wrong", "abstained", "correct")


@project_page(READERS)
def scorecard(request: ProjectRequest, number: int) -> HttpResponse:
    run: Run = one(runs_in_full(request.project), number=number)
    shown, order = disclosed(run, request.role), known_order(request.GET.get("sort"))
    context = {
        "scorecard": shown,
        "rescored": rescored_as(run),
        "order": order,
        "level": level(shown["confidence_level"]),
        "sentence": sentence(shown),
        "criteria": criteria_rows(run, shown),
        "evidence": evidence(shown),
        "advice": advice(run, request.role),
        "ladder": ladder(shown) if shown["baselines"] else None,
        "calls": calls_account(shown),
        "questions": [question_section(run, shown, found, order) for found in shown["questions"]],
    }
    return render(request, "evaluation/scorecard.html", _about(request, run) | context)


@project_page(READERS)
def scorecard_slices(request: ProjectRequest, number: int) -> HttpResponse:
    run: Run = one(runs_in_full(request.project), number=number)
    shown, order = disclosed(run, request.role), known_order(request.GET.get("sort"))
    question = _question(request, run)
    whole, slices = sorted_slices(shown, question, order)
    rows = Paginator(slices, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    withheld = next(each.get("withheld") for each in shown["questions"] if each["key"] == question.key)
    section = {
        "key": question.key,
        "whole": whole,
        "bars": [bar(shown, row, question) for row in rows],
        "withheld": withheld,
    }
    context = {"question": section, "rows": rows, "order": order}
    return render(request, "evaluation/scorecard_slices.html", _about(request, run) | context)


@project_page(SUBMITTERS)
def scorecard_tickets(request: ProjectRequest, number: int) -> HttpResponse:
    run: Run = one(runs_in_full(request.project), number=number)
    question = _question(request, run)
    asked = {name: request.GET[name] for name in vars(Selection()) if name in request.GET}
    selection = Selection(**asked | {"question": question.key})
    tabs = [*_TABS, *(CHANGES if run.incumbent_id else ())]
    context = {
        "opened": open_tickets(request.user, run, selection, request.GET.get("page"), ROWS_PER_PAGE),
        "selection": selection,
        "slice": slice_name(selection.slice, question),
        "truth": question.titles.get(selection.truth),
        "answer": (question.titles | {VIOLATION: VIOLATION}).get(selection.answer),
        "either": question.titles.get(selection.either),
        "tabs": [(name, OUTCOME_TITLES[name]) for name in dict.fromkeys([*tabs, selection.outcome])],
    }
    return render(request, "evaluation/scorecard_tickets.html", _about(request, run) | context)


def _question(request: ProjectRequest, run: Run) -> Question:
    card = run.gold_set.card.card
    return card.question(request.GET.get("question") or card.questions[0].key)


def _about(request: ProjectRequest, run: Run) -> Json:
    return {
        "run": run,
        "weighted": bool(design := run.scorecard.get("design")),
        "is_comparison": bool(design) and design["kind"] == COMPARISON,
        "several": len(run.scorecard["questions"]) > 1,
        "submits": request.role in SUBMITTERS,
        "fell_back": has_fallen_back(run.scorecard),
        "opens": request.role in ticket_readers(run),
        "fewest": FEWEST_TICKETS,
    }
