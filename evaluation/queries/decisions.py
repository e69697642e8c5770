"""What a lead signs, and reading signed records."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Min, OuterRef, QuerySet, Subquery

from evaluation.models import DecisionRecord, Run
from evaluation.queries.history import earlier_test_runs
from evaluation.queries.provenance import provenance_of
from evaluation.queries.top_ups import newer_gold_set, top_up_since
from evaluation.record.content import Reading, content_digest
from evaluation.record.sections import Subject
from evaluation.scoring.verdicts import Verdict
from labeling.goldset.digest import TEST
from labeling.queries.cards import current_card
from labeling.queries.corrections import challenges
from workspace.errors import Conflict
from workspace.models import Project, Role

_DOUBTS_BY_RUN = 5


@dataclass(frozen=True)
class Draft:
    subject: Subject
    doubts: list[str]
    supersedes: int | None

    @property
    def seal(self) -> str:
        """Changes when there is something new that the lead must have read before signing."""
        stated = list(map(list, self.subject.provenance.entries))
        return content_digest({"doubts": self.doubts, "supersedes": self.supersedes, "provenance": stated})


def draft_of(run: Run) -> Draft:
    if run.split != TEST:
        raise Conflict("A run on dev is exploration, and cannot be signed. Run the candidate on test.")
    related = earlier_test_runs(run.gold_set).select_related("candidate", "gold_set").order_by("number")
    tests = list(related.defer("scorecard", "candidate__predictions", "gold_set__facts"))
    subject = Subject(
        project=run.project.name,
        run=run.number,
        candidate=run.candidate.name,
        gold_set=run.gold_set.name,
        plan_title=run.plan.title,
        card=run.gold_set.card.card,
        plan=run.plan.plan,
        provenance=provenance_of(run),
        attempts=[[str(t.number), str(t.attempt), t.candidate.name, t.gold_set.name, t.verdict] for t in tests],
    )
    latest = run.records.order_by("number").values_list("number", flat=True).last()
    return Draft(subject, list(_doubts(run, tests)), latest)


def _doubts(run: Run, tests: list[Run]) -> Iterator[str]:
    """What has happened since the run. Every reader of the record sees these, so they hold no counts."""
    later = [each for each in tests if each.number > run.number]
    # A candidate that was completed after a top-up has other predictions under the same name.
    again = [each for each in later if each.candidate.name == run.candidate.name and each.verdict != run.verdict]
    for each in again[-_DOUBTS_BY_RUN:]:
        yield f"Run {each.number} judged a candidate of the same name on “{each.gold_set.name}”: {each.verdict}."
    same = [each for each in tests if each.attempt_key == run.attempt_key and each.number < run.number]
    swapped = [
        each for each in same if each.incumbent_id not in (None, run.incumbent_id) and each.verdict != Verdict.PASS
    ]
    for each in swapped[-_DOUBTS_BY_RUN:] if run.plan.plan.compares else ():
        yield f"Run {each.number} set the same answers against another incumbent: {each.verdict}."
    last, planned = max(each.attempt or 0 for each in tests), run.plan.plan.attempts
    if last > max(planned, run.attempt or 0):
        yield (
            f"These test tickets have since had {last} attempts, and this run's intervals allow for only "
            f"{max(planned, run.attempt or 0)}. Choosing among the runs makes a wrong PASS likelier than they say."
        )
    if newer := newer_gold_set(run.gold_set):
        yield f"There is a newer gold set, “{newer.name}”, whose tickets or labels may differ from this run's."
    elif top_up := top_up_since(run.gold_set):
        yield f"Round {top_up.number} was started to add test tickets, and its labels are not in this run."
    for challenge in [] if newer else challenges(run.project):
        if challenge.design["gold_set"] == run.gold_set.number:
            yield f"Round {challenge.number} challenges this gold set's labels, and this run lacks its corrections."
    if (card := current_card(run.project)).number > run.gold_set.card.number:
        yield f"The card has changed since this gold set was frozen: it is now at version {card.number}."
    if (plan := run.project.plans.latest("number")).number > run.plan.number and plan.locked_at > run.at:
        yield f"Plan {plan.number} was locked after this run, which was judged under plan {run.plan.number}."


def listed_records(project: Project) -> QuerySet[DecisionRecord]:
    """Newest first, each with the number of the one that superseded it."""
    later = project.records.filter(run=OuterRef("run"), number__gt=OuterRef("number")).order_by("number")
    return (
        project.records.annotate(superseded_by=Subquery(later.values("number")[:1]))
        .defer("content")
        .order_by("-number")
    )


def reading_of(record: DecisionRecord, role: Role) -> Reading:
    content, digest = (record.content, record.digest) if role == Role.LEAD else (record.copy, record.copy_digest)
    if content_digest(content) != digest:
        raise Conflict(f"Record {record.number} no longer matches its digest. Restore the database from a backup.")
    later = DecisionRecord.objects.filter(run=record.run_id, number__gt=record.number)
    return Reading(content, digest, later.aggregate(next=Min("number"))["next"])
