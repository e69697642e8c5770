"""What earlier test runs mean for the next: which attempt it is, and whether it has hindsight."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from evaluation.examination.past import Past
from evaluation.hindsight import new_baselines, weakenings
from evaluation.looks import Look
from evaluation.models import PlanVersion, Run
from evaluation.plan import Plan
from evaluation.queries.gold_split import gold_caveats
from evaluation.scoring.attempts import risk_warning
from labeling.card import Card
from labeling.goldset.digest import TEST
from labeling.models import GoldSet, GoldTicket, Pool
from labeling.queries.gold_versions import relabeled_with_hindsight, removed_from_test, share_test_tickets
from labeling.queries.pools import design_number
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
    past = _past(earlier, gold, version)
    attempt, planned = past.attempt(), version.plan.attempts
    caveats = [*gold_caveats(gold, TEST), *past.hindsight]
    tested = PlanVersion.objects.filter(pk__in=earlier.values("plan"))
    new = new_baselines([each.plan for each in tested], version.plan)
    return Commitment(attempt, planned, risk_warning(planned, attempt, attempt + len(new)), caveats, new)


def earlier_test_runs(gold: GoldSet) -> QuerySet[Run]:
    """On any of the project's gold sets that share test tickets with this one."""
    tested = gold.project.gold_sets.filter(runs__split=TEST).distinct()
    related = [other for other in tested if share_test_tickets(gold, other)]
    return Run.objects.filter(gold_set__in=related, split=TEST)


def past_of(gold: GoldSet, version: PlanVersion, incumbent: str | None = None) -> Past:
    """`incumbent` is the digest of its predictions."""
    return _past(earlier_test_runs(gold), gold, version, incumbent)


def _past(earlier: QuerySet[Run], gold: GoldSet, version: PlanVersion, incumbent: str | None = None) -> Past:
    runs = list(earlier.order_by("number").values_list("attempt_key", "attempt", "looks", "gold_set"))
    first = GoldTicket.objects.filter(gold_set=runs[0][3], split=TEST) if runs and incumbent else None
    return Past(
        attempts={key: attempt or 0 for key, attempt, _, _ in reversed(runs)},
        looks=[Look(**look) for _, _, looks, _ in runs for look in looks],
        hindsight=list(hindsight(earlier, gold, version)),
        first_tested=frozenset(() if first is None else first.values_list("key", flat=True)),
        incumbent_was_tested=bool(incumbent) and earlier.filter(candidate__digest=incumbent).exists(),
    )


def hindsight(earlier: QuerySet[Run], gold: GoldSet, version: PlanVersion) -> Iterator[str]:
    tested = list(GoldSet.objects.filter(pk__in=earlier.values("gold_set")).exclude(pk=gold.pk).order_by("number"))
    # Another design's sample shares tickets with this one by chance, so nobody chose which to leave out.
    redrawn = [seen for seen in tested if design_number(seen) != design_number(gold)]
    free_to_choose = earlier.exclude(gold_set__in=[seen for seen in tested if _compares(seen) != _compares(gold)])
    alike = set(free_to_choose.values_list("plan", flat=True))
    for other in PlanVersion.objects.filter(pk__in=earlier.values("plan")).order_by("number"):
        before = other.plan if other.pk in alike else _in_common(other.plan, version.plan, gold.card.card)
        cards = gold.project.cards.filter(pk__in=earlier.filter(plan=other).values("gold_set__card")).order_by("number")
        changes = (each for then in cards for each in weakenings(before, version.plan, gold.card.card, then.card))
        for change in dict.fromkeys(changes):
            yield f"Hindsight: these tickets were already tested under plan {other.number}. {change}"
    for seen in tested:
        # Going back to an older set undoes a correction, which is no blind re-review either.
        if changed := relabeled_with_hindsight(seen, gold):
            yield (
                f"Hindsight: after a test result on “{seen.name}”, the labels of "
                f"{counted(changed, 'test ticket')} were replaced other than by a blind round."
            )
        # Whoever has seen a result knows which tickets a candidate is better off without.
        follows = seen.number < gold.number and seen not in redrawn
        if follows and (dropped := removed_from_test(seen, gold)):
            yield f"Hindsight: after a test result on “{seen.name}”, this set left out {dropped:,} of its test tickets."


def _in_common(before: Plan, now: Plan, card: Card) -> Plan:
    """A comparison set allows one criterion, so between it and another set nobody chose to drop or add the rest."""
    asked = {criterion.quantity(card) for criterion in now.criteria}
    return now.model_copy(update={"criteria": tuple(c for c in before.criteria if c.quantity(card) in asked)})


def _compares(gold: GoldSet) -> bool:
    return bool(gold.facts.get("design", {}).get("kind") == Pool.Kind.COMPARISON)
