"""Starting a designed round, drawing more under the same design, and judging a comparison."""

from evaluation.actions.attachments import Attachments
from evaluation.actions.plans import lock_plan
from evaluation.actions.runs import request_run
from evaluation.designs.choice import SLICE, Choice
from evaluation.models import Candidate, Design
from evaluation.queries.designs import latest_set_of
from evaluation.queries.proposals import propose
from labeling.actions.pools import draw_from_pool, start_pool
from labeling.goldset.digest import TEST
from labeling.models import Pool, Round
from labeling.queries.pools import find_pool, pool_stamp
from workspace.access import LEADS, Actor, audit, authorize, writing
from workspace.errors import Conflict
from workspace.models import Job, Project


def start_designed_round(
    actor: Actor,
    project: Project,
    choice: Choice,
    *,
    candidate: Candidate | None = None,
    incumbent: Candidate | None = None,
    size: int,
    overlap: int = 2,
    seed: int | None = None,
) -> Round:
    """A comparison also locks the plan that it answers, so that its margin is fixed before any label is given."""
    authorize(actor, project, LEADS)
    before = pool_stamp(project)
    proposal = propose(project, choice, candidate, incumbent)  # The slow part, which must not hold up labelers.
    with writing(actor, project, LEADS):
        if pool_stamp(project) != before:
            raise Conflict("The tickets that need labels changed just now. Try again.")
        pool = Pool(project=project, kind=proposal.kind, keep_duplicates=choice.keep_duplicates, basis=proposal.basis)
        new = start_pool(actor, pool, proposal.strata, size, overlap, seed)
        unnamed = proposal.layout.pure if choice.by == SLICE else 0
        Design.objects.create(
            pool=pool,
            by=choice.by,
            names=[*[None] * unnamed, *proposal.layout.names[unnamed:]],
            candidate=candidate,
            incumbent=incumbent,
            plan=lock_plan(actor, project, proposal.plan, proposal.card) if proposal.plan else None,
        )
        audit(actor, project, "began a design", design=pool.number, by=choice.by, population=len(proposal.keys))
    return new


def draw_more(actor: Actor, project: Project, number: int, size: int, overlap: int = 2) -> Round:
    with writing(actor, project, LEADS):
        return draw_from_pool(actor, find_pool(project, number), Round.Kind.SAMPLE, size, overlap, {})


def judge_comparison(actor: Actor, design: Design) -> Job:
    """On the newest gold set of the design, under the plan that was locked with it."""
    gold = latest_set_of(design)
    if not (design.candidate and design.incumbent and design.plan):
        raise Conflict(f"Design {design.pool.number} is no comparison. Evaluate a candidate on its gold set.")
    if gold is None:
        raise Conflict(f"Freeze a gold set of design {design.pool.number} first.")
    return request_run(actor, gold, design.plan, TEST, design.candidate, attached=Attachments(design.incumbent))
