"""What earlier test runs mean for the next: which attempt it is, and whether it has hindsight."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from evaluation.hindsight import new_baselines, weakenings
from evaluation.looks import Look, attempts_used
from evaluation.models import PlanVersion, Run
from evaluation.queries.gold_split import gold_caveats
from evaluation.scoring.attempts import risk_warning
from labeling.goldset.digest import TEST
from labeling.models import GoldSet
from labeling.queries.gold_sets import difference, relabeled_with_hindsight, share_test_tickets
from workspace.text import counted


@dataclass(frozen=True)
class Commitment:
    """What a test run with new predictions would be."""

    attempt: int
    planned: int
    risk: str | None
    caveats: list[str]
    new_baselines: list[str]  # each uses an attempt of its own


def commitment(gold: GoldSet, version: PlanVersion) -> Commitment:
    earlier = earlier_test_runs(gold)
    attempt, planned = attempt_number(earlier), version.plan.attempts
    caveats = [*gold_caveats(gold, TEST), *hindsight(earlier, gold, version)]
    tested = PlanVersion.objects.filter(pk__in=earlier.values("plan"))
    new = new_baselines([each.plan for each in tested], version.plan)
    return Commitment(attempt, planned, risk_warning(planned, attempt, attempt + len(new)), caveats, new)


def earlier_test_runs(gold: GoldSet) -> QuerySet[Run]:
    """On any of the project's gold sets that share test tickets with this one."""
    tested = gold.project.gold_sets.filter(runs__split=TEST).distinct()
    related = [other for other in tested if share_test_tickets(gold, other)]
    return Run.objects.filter(gold_set__in=related, split=TEST)


def attempt_number(earlier: QuerySet[Run], key: str = "") -> int:
    """A repeat keeps the number that it had. Without a key, the number that new predictions would get."""
    used = dict(earlier.order_by("-number").values_list("attempt_key", "attempt"))
    return used.get(key) or len(used) + attempts_used(earlier_looks(earlier)) + 1


def earlier_looks(earlier: QuerySet[Run]) -> list[Look]:
    return [Look(**look) for looks in earlier.order_by("number").values_list("looks", flat=True) for look in looks]


def hindsight(earlier: QuerySet[Run], gold: GoldSet, version: PlanVersion) -> Iterator[str]:
    for other in PlanVersion.objects.filter(pk__in=earlier.values("plan")).order_by("number"):
        cards = gold.project.cards.filter(pk__in=earlier.filter(plan=other).values("gold_set__card")).order_by("number")
        changes = (each for then in cards for each in weakenings(other.plan, version.plan, gold.card.card, then.card))
        for change in dict.fromkeys(changes):
            yield f"Hindsight: these tickets were already tested under plan {other.number}. {change}"
    for seen in GoldSet.objects.filter(pk__in=earlier.values("gold_set")).exclude(pk=gold.pk).order_by("number"):
        # Going back to an older set undoes a correction, which is no blind re-review either.
        if changed := relabeled_with_hindsight(seen, gold):
            yield (
                f"Hindsight: after a test result on “{seen.name}”, the labels of "
                f"{counted(changed, 'test ticket')} were replaced other than by a blind round."
            )
        # Whoever has seen a result knows which tickets a candidate is better off without.
        if seen.number < gold.number and (dropped := difference(seen, gold)["removed"].filter(split=TEST).count()):
            yield f"Hindsight: after a test result on “{seen.name}”, this set left out {dropped:,} of its test tickets."
