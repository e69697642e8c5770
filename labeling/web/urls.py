from django.urls import path

from labeling.web import agreement, cards, disputes, gold_sets, imports, rounds, tickets, workbench

project = [
    path("label/", workbench.label, name="label"),
    path("disputes/adjudicate/", workbench.adjudicate, name="adjudicate"),
    path("disputes/", disputes.disputes, name="disputes"),
    *cards.routes,
    path("tickets/", tickets.tickets, name="tickets"),
    path("tickets/import/", imports.import_tickets, name="import_tickets"),
    path("tickets/import-labels/", imports.import_labels, name="import_labels"),
    path("tickets/columns/", tickets.columns, name="columns"),
    path("tickets/<id:number>/", tickets.ticket, name="ticket"),
    path("tickets/<id:number>/example/", tickets.make_example, name="make_example"),
    path("rounds/", rounds.rounds, name="rounds"),
    path("rounds/new/", rounds.new_round, name="new_round"),
    path("rounds/<id:number>/pause/", rounds.pause, name="pause_round"),
    path("rounds/<id:number>/close/", rounds.close, name="close_round"),
    path("agreement/", agreement.agreement, name="agreement"),
    path("gold-sets/", gold_sets.gold_sets, name="gold_sets"),
    path("gold-sets/freeze/", gold_sets.freeze, name="freeze"),
    path("gold-sets/<id:number>/", gold_sets.gold_set, name="gold_set"),
    path("gold-sets/<id:number>/export/", gold_sets.export, name="export"),
    path("gold-sets/downloads/<id:job>/", gold_sets.download, name="download"),
]
