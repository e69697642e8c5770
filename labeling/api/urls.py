from labeling.api import adjudication, agreement, card, erasure, exports, gold_sets, imports, labeling, rounds, tickets

_MODULES = (card, imports, tickets, rounds, labeling, agreement, adjudication, gold_sets, exports, erasure)

urlpatterns = [route for module in _MODULES for route in module.routes]
