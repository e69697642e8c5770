"""Reading endpoints, their unfinished runs and their earlier answers."""

from django.db.models import Count, QuerySet

from evaluation.models import CallSeries, Endpoint
from evaluation.predictions import Predictions
from evaluation.queries.history import earlier_test_runs
from labeling.models import CardVersion, GoldSet
from labeling.queries.cards import current_card
from workspace.errors import NotFound
from workspace.models import Job, Project


def listed_endpoints(project: Project) -> QuerySet[Endpoint]:
    return project.endpoints.select_related("user").order_by("-number")


def find_endpoint(project: Project, name: str, version: str = "") -> Endpoint:
    """Without a version, the one that was registered last."""
    named = listed_endpoints(project).filter(name=name.strip())
    endpoint = (named.filter(version=version.strip()) if version else named).first()
    if endpoint is None:
        raise NotFound(f"There is no endpoint “{f'{name} {version}'.strip()}”. Register it first.")
    return endpoint


def unscored_series(endpoint: Endpoint) -> QuerySet[CallSeries]:
    return endpoint.series.exclude(job__state=Job.State.DONE)


def unfinished_runs(endpoint: Endpoint) -> QuerySet[CallSeries]:
    """With the number of calls and nothing of how they went, which on test would be a free look."""
    series = unscored_series(endpoint).select_related("gold_set", "job").annotate(kept=Count("calls"))
    return series.filter(kept__gt=0).order_by("-pk")


def answers_to_extend(endpoint: Endpoint, gold: GoldSet) -> Predictions | None:
    """Those of its latest run on these test tickets, if that was on an earlier gold set with the same card."""
    named = earlier_test_runs(gold).filter(candidate__name=endpoint.title).order_by("-number")
    run = next((each for each in named.iterator(1) if each.scorecard["calls"].get("endpoint") == endpoint.number), None)
    if run is None or run.gold_set.number >= gold.number or run.gold_set.card_id != gold.card_id:
        return None
    return Predictions.from_bytes(bytes(run.candidate.predictions))


def card_to_send(project: Project) -> CardVersion:
    """A run uses its gold set's card, and most runs are on the newest set."""
    newest = project.gold_sets.order_by("number").last()
    return newest.card if newest else current_card(project)
