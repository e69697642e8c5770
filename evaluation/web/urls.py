from evaluation.web import decisions, endpoints, planning_routes, plans, runs

project = [*endpoints.routes, *plans.routes, *runs.routes, *planning_routes.routes, *decisions.routes]
