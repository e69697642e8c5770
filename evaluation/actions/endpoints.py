"""Registering an endpoint, and asking for a run of it."""

from dataclasses import dataclass
from typing import Any

import orjson

from evaluation.actions.attachments import Attachments
from evaluation.actions.runs import NOTHING_ATTACHED, check_run
from evaluation.endpoints.hosts import check_listed
from evaluation.endpoints.kinds import KINDS
from evaluation.examination.submission import check_evidence
from evaluation.models import Endpoint, PlanVersion
from labeling.models import GoldSet
from workspace.access import SUBMITTERS, Actor, account, audit, writing
from workspace.errors import Conflict, Invalid
from workspace.jobs.queue import UNFINISHED, request_job
from workspace.models import Job, Project
from workspace.text import typed_text

MAX_CONCURRENCY = 64


@dataclass(frozen=True)
class Registration:
    name: str
    version: str
    kind: str
    url: str
    model: str = ""
    parameters: str = ""  # a JSON object
    concurrency: int = 4


def register_endpoint(actor: Actor, project: Project, given: Registration) -> Endpoint:
    with writing(actor, project, SUBMITTERS):
        name = typed_text(given.name, "a name", 120, required=True)
        version = typed_text(given.version, "a version", 80, required=True)
        if given.kind not in KINDS:
            raise Invalid(f"An endpoint's kind is {' or '.join(KINDS)}.")
        if not 1 <= given.concurrency <= MAX_CONCURRENCY:
            raise Invalid(f"The concurrency is from 1 to {MAX_CONCURRENCY} calls at once.")
        url = typed_text(given.url, "an address", 2000)
        check_listed(url)
        if project.endpoints.filter(name=name, version=version).exists():
            raise Conflict(f"“{name}” already has the version “{version}”. Give this one another.")
        endpoint = project.endpoints.create(
            number=project.endpoints.count() + 1,
            name=name,
            version=version,
            kind=given.kind,
            url=url,
            model=typed_text(given.model, "the model's name", 255, required=KINDS[given.kind].needs_model),
            parameters=_parameters(given.parameters),
            concurrency=given.concurrency,
            user=account(actor),
        )
        audit(actor, project, "registered an endpoint", name=name, version=version, url=url)
    return endpoint


def _parameters(written: str) -> dict[str, Any]:
    try:
        if isinstance(parameters := orjson.loads(typed_text(written, "the parameters", 2000) or "{}"), dict):
            orjson.dumps({"": parameters})  # It reads deeper nesting than it writes.
            return parameters
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        pass
    raise Invalid('The parameters are a JSON object, such as {"temperature": 0}.')


def request_endpoint_run(
    actor: Actor,
    gold: GoldSet,
    plan: PlanVersion,
    split: str,
    endpoint: Endpoint,
    attached: Attachments = NOTHING_ATTACHED,
) -> Job:
    """Asking twice gives the same job, since a second series of calls on test would use a second attempt."""
    project = gold.project
    params = {"endpoint": endpoint.number, "gold_set": gold.number, "plan": plan.number, "split": split}
    with attached.packed(None) as (more, upload), writing(actor, project, SUBMITTERS):
        params |= more
        check_run(gold, plan, split)
        check_evidence(plan.plan, attached.given)
        check_listed(endpoint.url)
        if plan.plan.needs_confidence(gold.card.card) and not KINDS[endpoint.kind].gives_confidence:
            raise Invalid(
                f"{plan.title} needs a confidence with every answer, and a {endpoint.kind} endpoint has none."
            )
        same = project.jobs.filter(kind=Job.Kind.CALL_ENDPOINT, params=params, state__in=UNFINISHED)
        under_way = same.filter(cancelled=False).first()
        if under_way and under_way.user != account(actor):
            raise Conflict("Somebody else has started this very run, and it has not finished yet.")
        return under_way or request_job(actor, project, SUBMITTERS, Job.Kind.CALL_ENDPOINT, params, upload)
