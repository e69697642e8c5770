from evaluation.api import decisions, endpoints, plans, runs, scorecards

urlpatterns = [route for module in (plans, runs, endpoints, scorecards, decisions) for route in module.routes]
