from evaluation.api import corrections, decisions, designs, endpoints, plans, provenance, runs, scorecards

_MODULES = (plans, runs, endpoints, scorecards, provenance, decisions, corrections, designs)

urlpatterns = [route for module in _MODULES for route in module.routes]
