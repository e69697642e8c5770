from django.urls import path

from labeling.api import adjudication, labeling

_PROJECT = "projects/<str:slug>"

urlpatterns = [
    path("assignments/<id:assignment>/judgment/", labeling.judgment, name="api_judgment"),
    path("assignments/<id:assignment>/skip/", labeling.skip, name="api_skip"),
    path(f"{_PROJECT}/assignments/", labeling.assignments, name="api_assignments"),
    path(f"{_PROJECT}/judgments/", labeling.own_work, name="api_own_work"),
    path(f"{_PROJECT}/card/", labeling.card, name="api_card"),
    path(f"{_PROJECT}/card/changes-since/<id:since>/", labeling.card_changes, name="api_card_changes"),
    path(f"{_PROJECT}/card/acknowledgement/", labeling.acknowledgement, name="api_acknowledgement"),
    path(f"{_PROJECT}/disputes/", adjudication.disputes, name="api_disputes"),
    path(f"{_PROJECT}/disputes/<id:ticket>/decision/", adjudication.decision, name="api_decision"),
    path(f"{_PROJECT}/disputes/<id:ticket>/another-judgment/", adjudication.another_judgment, name="api_another"),
]
