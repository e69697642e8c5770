from evaluation.web import (
    challenges,
    decisions,
    designs,
    endpoints,
    history,
    planning_routes,
    plans,
    provenance,
    runs,
    slice_files,
)

_MODULES = (endpoints, plans, runs, slice_files, history, challenges, planning_routes, provenance, decisions, designs)

project = [route for module in _MODULES for route in module.routes]
