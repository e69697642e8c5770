"""The tickets of designed rounds: who may draw them again, and how far each stratum has come."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet

from labeling.goldset.digest import DEV
from labeling.models import GoldSet, GoldTicket, Item, Pool, Reuse, Round, Ticket
from labeling.queries.examples import texts_on_the_card
from labeling.queries.tickets import RELEASED, created_between, in_need_of_labels
from labeling.settling import SETTLED
from workspace import sql
from workspace.errors import NotFound
from workspace.models import Project


@dataclass(frozen=True)
class StratumProgress:
    number: int
    population: int
    rate: float
    drawn: int
    settled: int


def find_pool(project: Project, number: int) -> Pool:
    pool = project.pools.filter(number=number).first()
    if pool is None:
        raise NotFound(f"There is no design {number}.")
    return pool


def design_number(gold: GoldSet) -> int:
    """0 if its test is no design's."""
    return int(gold.facts.get("design", {}).get("number", 0))


def pool_of(gold: GoldSet) -> Pool | None:
    """An imported set has a design and no pool."""
    return gold.project.pools.filter(number=design_number(gold), rounds__started_at__lt=gold.frozen_at).first()


def sampling_rounds(project: Project) -> list[Round]:
    """Oldest first."""
    return [each for each in project.rounds.select_related("pool").order_by("number") if each.is_a_sample]


def drawn_by(rounds: list[Round]) -> Q:
    """Tickets that are part of these rounds' samples."""
    own = Item.objects.filter(round__in=rounds, ticket=OuterRef("pk")).exclude(RELEASED)
    return Q(Exists(own)) | Q(Exists(Reuse.objects.filter(round__in=rounds, ticket=OuterRef("pk"))))


def set_aside(project: Project) -> QuerySet[Ticket]:
    """Tickets that only a design has drawn. They are no random sample, and neither is what they leave behind."""
    rounds = sampling_rounds(project)
    designed = [each for each in rounds if each.pool]
    # An imported set brings its design without the rounds.
    sets = [pk for pk, facts in project.gold_sets.values_list("pk", "facts") if facts.get("design")]
    if not designed and not sets:
        return project.tickets.none()
    items = Item.objects.filter(round__in=designed).exclude(RELEASED).values("ticket")
    frozen = GoldTicket.objects.filter(gold_set__in=sets, stratum__gt=0).values("ticket")
    at_random = drawn_by([each for each in rounds if not each.pool])
    return project.tickets.filter(Q(pk__in=items) | Q(pk__in=frozen), ~at_random)


def drawable(project: Project) -> QuerySet[Ticket]:
    """What a sample is drawn from. Without those set aside, it would lack the tickets that a design sought out."""
    return in_need_of_labels(project) | set_aside(project)


def pool_keys(project: Project, first_day: date | None, last_day: date | None, keep_duplicates: bool) -> list[str]:
    """The tickets that a new design would draw from. None of them is barred from the test."""
    barred = texts_on_the_card(project)
    used = project.gold_sets.filter(used_at__isnull=False)
    for fingerprints in (
        GoldTicket.objects.filter(gold_set__in=used, split=DEV).values_list("fingerprint"),
        Item.objects.filter(round__in=project.rounds.filter(kind=Round.Kind.PILOT)).values_list("ticket__fingerprint"),
    ):
        barred.update(text for (text,) in sql.raw_rows(fingerprints))
    free = drawable(project)
    rows = sql.raw_rows(free.filter(created_between(first_day, last_day)).values_list("key", "fingerprint"))
    if keep_duplicates:
        return sorted(key for key, text in rows if text not in barred)
    taken = project.tickets.exclude(pk__in=free.values("pk"))
    barred.update(text for (text,) in sql.raw_rows(taken.values_list("fingerprint")))
    # Of identical texts, the one that is labeled already stands for all.
    labeled = set(set_aside(project).values_list("key", flat=True))
    by_text = {text: key for key, text in sorted(rows, key=lambda row: (row[0] not in labeled, row[0]), reverse=True)}
    return sorted(key for text, key in by_text.items() if text not in barred)


def pool_stamp(project: Project) -> tuple[int, ...]:
    """Changes when `pool_keys` may have, and is far quicker to read."""
    used = project.gold_sets.filter(used_at__isnull=False)
    return drawable(project).count(), project.rounds.count(), project.cards.count(), used.count()


def sample_of(pool: Pool) -> QuerySet[Ticket]:
    rounds = list(pool.rounds.all())
    own = Item.objects.filter(round__in=rounds).exclude(RELEASED).values("ticket")
    reused = Reuse.objects.filter(round__in=rounds).values("ticket")
    return Ticket.objects.filter(pk__in=own.union(reused))


def strata_progress(pool: Pool) -> list[StratumProgress]:
    drawn = dict(sql.raw_rows(sample_of(pool).values_list("key", "result__status")))
    found = []
    for stratum in pool.strata.all():
        statuses = [drawn[key] for key in stratum.keys if key in drawn]
        settled = sum(status in SETTLED for status in statuses)
        found.append(StratumProgress(stratum.number, stratum.population, stratum.rate, len(statuses), settled))
    return found


def left_to_draw(pool: Pool) -> int:
    return sum(each.population - each.drawn for each in strata_progress(pool) if each.rate)
