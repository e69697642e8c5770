from django.urls import path

from labeling.web import (
    agreement,
    cards,
    disputes,
    downloads,
    erasure,
    freezing,
    gold_sets,
    imports,
    rounds,
    silver,
    tickets,
    workbench,
)

project = [
    path("label/", workbench.label, name="label"),
    path("disputes/adjudicate/", workbench.adjudicate, name="adjudicate"),
    path("disputes/", disputes.disputes, name="disputes"),
    *cards.routes,
    path("tickets/", tickets.tickets, name="tickets"),
    *imports.routes,
    path("tickets/columns/", tickets.columns, name="columns"),
    path("tickets/<id:number>/", tickets.ticket, name="ticket"),
    path("tickets/<id:number>/example/", tickets.make_example, name="make_example"),
    path("rounds/", rounds.rounds, name="rounds"),
    path("rounds/new/", rounds.new_round, name="new_round"),
    path("rounds/<id:number>/pause/", rounds.pause, name="pause_round"),
    path("rounds/<id:number>/close/", rounds.close, name="close_round"),
    path("agreement/", agreement.agreement, name="agreement"),
    *freezing.routes,
    *gold_sets.routes,
    *silver.routes,
    *downloads.routes,
    *erasure.routes,
]
