from evaluation.web import plans, runs

project = [*plans.routes, *runs.routes]
