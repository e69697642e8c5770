"""Probes for containers, load balancers and monitors. They need no sign-in, so they tell nothing else."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.urls import path

from workspace.jobs.queue import a_worker_is_alive


@login_not_required
def probe(request: HttpRequest, needs: str) -> JsonResponse:
    try:
        state = {"database": True, "worker": a_worker_is_alive()}
    except Error:
        state = {"database": False, "worker": False}
    return JsonResponse(state, status=200 if state[needs] else 503)


routes = [
    path("health/", probe, {"needs": "database"}, name="health"),  # Labeling goes on without a worker.
    path("ready/", probe, {"needs": "worker"}, name="ready"),
]
PROBES = [f"/{route.pattern}" for route in routes]
