from evaluation.api import decisions, endpoints, plans, provenance, runs, scorecards

_MODULES = (plans, runs, endpoints, scorecards, provenance, decisions)

urlpatterns = [route for module in _MODULES for route in module.routes]
