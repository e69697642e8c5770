"""Submitting candidates, and listing the runs that judged them."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from evaluation.actions.attachments import Attachments
from evaluation.actions.runs import request_run
from evaluation.api.plans import plan_numbered
from evaluation.models import Candidate, PlanVersion, Run
from evaluation.queries.runs import find_candidate, listed_runs, runs_in_full, stored_candidates
from evaluation.scoring.verdicts import Verdict
from labeling.api.gold_sets import GoldSetName
from labeling.models import GoldSet
from labeling.queries.gold_sets import find_gold_set
from workspace.access import READERS, SUBMITTERS
from workspace.api.jobs import JobReply, job_reply
from workspace.api.operations import PROJECT, Call, operation, route
from workspace.api.paging import Page, Paging, page
from workspace.api.parsing import File, Given, Number, Text
from workspace.errors import Invalid
from workspace.models import Project
from workspace.models.lookups import one

CandidateName = Annotated[Text, Field(description="The model and its version. By default the file's name.")]


class RunChoice(Given):
    gold_set: GoldSetName
    plan: Annotated[Number, Field(description="The number of a locked plan.")]
    split: Annotated[Literal["dev", "test"], Field(description="A run on test uses one of the plan's attempts.")]
    against: Annotated[File | None, Field(description="The incumbent's predictions, to compare with.")] = None
    against_candidate: Annotated[Text, Field(description="Or an earlier candidate's name: the newest of it.")] = ""
    training: Annotated[File | None, Field(description="The training file, to check for leakage.")] = None
    recent: Annotated[File | None, Field(description="Recent tickets or predictions, to check for drift.")] = None

    def attached(self, project: Project) -> Attachments:
        if self.against and self.against_candidate:
            raise Invalid("Give either “against” or “against_candidate”.")
        against = find_candidate(project, self.against_candidate) if self.against_candidate else self.against
        return Attachments(against, self.training, self.recent)

    def found_in(self, project: Project) -> tuple[GoldSet, PlanVersion, str]:
        return find_gold_set(project, self.gold_set), plan_numbered(project, self.plan), self.split


class NewRun(RunChoice):
    predictions: File | None = None
    name: CandidateName = ""
    candidate: Annotated[Number | None, Field(description="The id of an earlier one, in place of a file.")] = None


class CandidateReply(TypedDict):
    id: int
    name: str
    digest: str
    created_at: datetime


class RunReply(TypedDict):
    """`attempt` is null on dev."""

    number: int
    verdict: Verdict
    candidate: CandidateReply
    gold_set: str
    plan: int
    split: str
    attempt: int | None
    at: datetime


def run_numbered(project: Project, number: int) -> Run:
    run: Run = one(runs_in_full(project), number=number)
    return run


def _candidate(candidate: Candidate) -> CandidateReply:
    return {"id": candidate.pk, "name": candidate.name, "digest": candidate.digest, "created_at": candidate.created_at}


def _described(run: Run) -> RunReply:
    return {
        "number": run.number,
        "verdict": Verdict(run.verdict),
        "candidate": _candidate(run.candidate),
        "gold_set": run.gold_set.name,
        "plan": run.plan.number,
        "split": run.split,
        "attempt": run.attempt,
        "at": run.at,
    }


@operation(READERS)
def list_runs(call: Call, query: Paging) -> Page[RunReply]:
    """List the runs."""
    return page(listed_runs(call.project), query, _described)


@operation(SUBMITTERS, status=202)
def submit_candidate(call: Call, form: NewRun) -> JobReply:
    """Judge a predictions file, or an earlier candidate again.

    The job's result has `run` and `verdict`. Sending the same predictions again uses no further attempt.
    """
    if (form.predictions is None) == (form.candidate is None):
        raise Invalid("Give either “predictions” or “candidate”.")
    predictions = form.predictions or one(stored_candidates(call.project), pk=form.candidate)
    attached = form.attached(call.project)
    return job_reply(request_run(call.user, *form.found_in(call.project), predictions, form.name, attached=attached))


@operation(READERS)
def read_run(call: Call, number: int) -> RunReply:
    """Read a run's verdict, and what it judged."""
    return _described(one(listed_runs(call.project), number=number))


@operation(SUBMITTERS)
def list_candidates(call: Call, query: Paging) -> Page[CandidateReply]:
    """List the candidates whose predictions are stored."""
    return page(stored_candidates(call.project), query, _candidate, "pk")


routes = [
    route(f"{PROJECT}/runs/", "api_runs", get=list_runs, post=submit_candidate),
    route(f"{PROJECT}/runs/<id:number>/", "api_run", get=read_run),
    route(f"{PROJECT}/candidates/", "api_candidates", get=list_candidates),
]
