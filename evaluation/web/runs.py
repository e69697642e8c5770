from django.urls import path

from labeling.web.workbench import label

routes = [
    path("scorecards/", label, name="runs"),
    path("scorecards/new/", label, name="new_run"),
    path("scorecards/<id:number>/", label, name="scorecard"),
]
