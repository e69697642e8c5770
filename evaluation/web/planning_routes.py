"""The routes of the planner and of top-ups."""

from django.urls import path

from evaluation.web.planner import planner
from evaluation.web.run_again import run_again, unanswered_file
from evaluation.web.top_ups import start, top_up

routes = [
    path("plans/<id:number>/planner/", planner, name="planner"),
    path("scorecards/<id:number>/top-up/", top_up, name="top_up"),
    path("scorecards/<id:number>/top-up/start/", start, name="start_top_up"),
    path("scorecards/<id:number>/again/", run_again, name="run_again"),
    path("scorecards/<id:number>/again/tickets/", unanswered_file, name="unanswered"),
]
