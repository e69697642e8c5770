"""Every candidate on one gold set, each beside its own result on the version before."""

from collections.abc import Iterable
from typing import Any

from django.db.models import BigIntegerField, Exists, Max, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from evaluation.models import Run
from evaluation.queries.disclosure import Json, disclosed
from evaluation.queries.runs import runs_in_full
from labeling.models import GoldSet
from labeling.queries.gold_versions import share_test_tickets
from workspace.models import Role

METRICS = ("accuracy", "macro_f1", "coverage", "answered_accuracy")
# Runs that have these in common differ in their gold labels alone.
_INPUTS = ("candidate_id", "plan_id", "split", "against")


def _comparable(runs: QuerySet[Run]) -> QuerySet[Any]:
    """In SQL, no incumbent does not equal no incumbent."""
    return runs.annotate(against=Coalesce("incumbent_id", 0, output_field=BigIntegerField()))


def latest_runs(runs: QuerySet[Run]) -> QuerySet[Run]:
    """Of those with the same inputs, the last."""
    last = _comparable(runs).order_by().values(*_INPUTS).annotate(last=Max("pk")).values("last")
    return runs.filter(pk__in=last).order_by("number")


def runs_on(gold: GoldSet, split: str) -> QuerySet[Run]:
    return latest_runs(runs_in_full(gold.project).filter(gold_set=gold, split=split))


def _alike(runs: QuerySet[Run]) -> QuerySet[Any]:
    return _comparable(runs).filter(**{name: OuterRef(name) for name in _INPUTS})


def not_rescored(gold: GoldSet, split: str) -> QuerySet[Run]:
    """Runs on earlier versions that share test tickets with this one, and have no counterpart on it."""
    runs = _comparable(runs_in_full(gold.project)).filter(~Exists(_alike(gold.runs.all())), split=split)
    earlier = gold.project.gold_sets.filter(number__lt=gold.number, pk__in=runs.values("gold_set"))
    return latest_runs(runs.filter(gold_set__in=[each for each in earlier if share_test_tickets(gold, each)]))


def with_earlier(runs: QuerySet[Run]) -> QuerySet[Any]:
    """Adds `earlier`: the run of the same attempt, so on the same tickets, on the last version before."""
    before = Run.objects.filter(attempt_key=OuterRef("attempt_key"), gold_set__number__lt=OuterRef("gold_set__number"))
    last = _alike(before).order_by("-gold_set__number", "-number").values("pk")[:1]
    annotated: QuerySet[Any] = _comparable(runs).annotate(earlier=last)
    return annotated


def rescored_as(run: Run) -> Run | None:
    """The same attempt on the newest version that it was judged on, if that is a later one."""
    same = _comparable(run.project.runs.all()).filter(Exists(_alike(Run.objects.filter(pk=run.pk))))
    later = same.filter(attempt_key=run.attempt_key, gold_set__number__gt=run.gold_set.number)
    return later.select_related("gold_set").defer("scorecard").order_by("gold_set__number", "number").last()


def history_rows(gold: GoldSet, runs: Iterable[Any], question: str, role: Role) -> list[Json]:
    """`runs` come from `with_earlier`. No row holds a difference between versions: their labels differ."""
    runs = list(runs)
    earlier = runs_in_full(gold.project).in_bulk([run.earlier for run in runs if run.earlier])
    rows = []
    for run in runs:
        before = earlier.get(run.earlier)
        row = {"candidate": run.candidate.name, "plan": run.plan.number, "attempt": run.attempt}
        row["incumbent"] = run.incumbent_id and run.scorecard["incumbent"]["name"]
        row |= _result(run, question, role)
        row["before"] = before and _result(before, question, role)
        row["changed"] = bool(before and before.verdict != run.verdict)
        rows.append(row)
    return rows


def _result(run: Run, question: str, role: Role) -> Json:
    scorecard = disclosed(run, role)
    measured = [metric for each in scorecard["questions"] if each["key"] == question for metric in each["metrics"]]
    return {
        "run": run.number,
        "gold_set": run.gold_set.name,
        "verdict": run.verdict,
        "criteria": scorecard["criteria"],
        "caveats": scorecard["caveats"],
        "metrics": {each["metric"]: each for each in measured if each["metric"] in METRICS},
    }
