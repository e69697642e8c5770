"""A probe for containers and load balancers."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.urls import path

from workspace.jobs.queue import a_worker_is_alive


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    """Labeling goes on without a worker, so only the database decides the status."""
    try:
        return JsonResponse({"database": True, "worker": a_worker_is_alive()})
    except DatabaseError:
        return JsonResponse({"database": False, "worker": False}, status=503)


routes = [path("health/", health, name="health")]
