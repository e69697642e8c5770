from evaluation.web import endpoints, plans, runs

project = [*endpoints.routes, *plans.routes, *runs.routes]
