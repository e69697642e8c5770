"""Which gold labels can be challenged, how a challenge stands, and what it found."""

from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet, Subquery

from labeling.card import Card
from labeling.models import ErasedTicket, GoldSet, GoldTicket, Item, Objection, Round
from labeling.queries.cards import current_card
from labeling.queries.corrections import challenged_set, challenges
from labeling.queries.examples import texts_on_the_card
from labeling.queries.gold_sets import erased_in
from labeling.queries.reopened import reopened_keys
from labeling.queries.tickets import RELEASED
from labeling.settling import DISPUTED, Status
from labeling.stats.shares import share
from workspace.errors import NotFound
from workspace.models import Project
from workspace.text import counted


def find_challenge(project: Project, number: int) -> Round:
    found = challenges(project).filter(number=number).first()
    if found is None:
        raise NotFound(f"Round {number} is no challenge.")
    return found


def unreviewable_keys(gold: GoldSet, split: str) -> set[str]:
    """A ticket is reviewed once. Otherwise it could be sent out until the judges agree with a candidate."""
    rounds, frozen = list(challenges(gold.project).values_list("pk", flat=True)), gold.tickets.filter(split=split)
    reviewed = frozen.filter(ticket__in=Item.objects.filter(round__in=rounds, closed_at__isnull=False).values("ticket"))
    barred = (
        reviewed,
        erased_in(gold).filter(split=split),
        frozen.filter(fingerprint__in=texts_on_the_card(gold.project)),
    )
    return reopened_keys(gold, split).union(*(each.values_list("key", flat=True) for each in barred))


def card_obstacle(gold: GoldSet) -> str:
    if _choices(current_card(gold.project).card) == _choices(gold.card.card):
        return ""
    return (
        f"The card's labels or their precedence have changed since “{gold.name}” was frozen. "
        "Freeze a new version, and rescore the candidates on it."
    )


def _choices(card: Card) -> dict[str, Any]:
    return {question.key: (set(question.label_keys), question.precedence) for question in card.questions}


def corrected_version(challenge: Round) -> GoldSet | None:
    later = challenge.project.gold_sets.filter(frozen_at__gte=challenge.started_at).order_by("number")
    return next((gold for gold in later if challenge.number in gold.facts.get("challenges", ())), None)


def reviews_of(gold: GoldSet) -> QuerySet[Item]:
    """All of them go into its corrected version, so that none can be left out for its outcome."""
    return Item.objects.filter(Exists(_copy_in(gold)), round__in=challenges(gold.project))


def _copy_in(gold: GoldSet) -> QuerySet[GoldTicket]:
    return GoldTicket.objects.filter(gold_set=gold, ticket=OuterRef("ticket"))


def correction_obstacle(challenge: Round, name: str = "") -> str:
    """Why its new version cannot be frozen now, if it cannot."""
    project, before = challenge.project, challenged_set(challenge)
    if made := corrected_version(challenge):
        return f"This challenge has already given the gold set “{made.name}”."
    items = reviews_of(before)
    if waiting := items.filter(open=True).count():
        return f"Labeling has yet to close on {counted(waiting, 'ticket')}."
    if disputes := _unsettled(project, items):
        return f"{counted(disputes, 'dispute')} must be decided first."
    if not challenge.items.filter(closed_at__isnull=False).exists():
        return "The round was closed before any ticket was judged."
    if project.gold_sets.filter(name=name).exists():
        return f"A gold set “{name}” already exists, and never changes. Choose another name."
    return card_obstacle(before)


def _unsettled(project: Project, items: QuerySet[Item]) -> int:
    waiting = project.results.filter(status__in=[*DISPUTED, Status.INCOMPLETE])
    return waiting.filter(Exists(items.filter(pk=OuterRef("item")))).count()


def _not_sent(gold: GoldSet, split: str) -> int:
    """Counted by subtraction, since a challenge is usually far smaller than its gold set."""
    in_split = Exists(_copy_in(gold).filter(split=split))
    sent = Item.objects.filter(~RELEASED, in_split, round__in=challenges(gold.project))
    erased = ErasedTicket.objects.filter(in_split, ~Exists(sent.filter(ticket=OuterRef("ticket"))))
    return int(gold.facts[split]) - sent.count() - erased.count()


def challenge_report(challenge: Round) -> dict[str, Any]:
    """Its findings wait until all is settled. A running count would tell a lead which dispute is a control."""
    before, items, made = challenged_set(challenge), challenge.items, corrected_version(challenge)
    closed = items.filter(open=False, closed_at__isnull=False)
    waiting = items.filter(open=True).count()
    disputes = _unsettled(challenge.project, closed)
    challenged = Objection.objects.filter(item__round=challenge).count()
    return {
        "round": challenge.number,
        "run": challenge.design["run"],
        "gold_set": before.name,
        "split": challenge.design["split"],
        "challenged": challenged,
        "controls": challenge.size - challenged,
        "being_labeled": waiting,
        "disputes": disputes,
        "unreviewed": _not_sent(before, challenge.design["split"]),
        "overturned": None if waiting or disputes else _overturned(closed, before, made),
        "new_gold_set": made and {"name": made.name, "version": made.number},
    }


def _overturned(closed: QuerySet[Item], before: GoldSet, made: GoldSet | None) -> dict[str, Any]:
    new = Subquery(_copy_in(made).values("labels")) if made else F("ticket__result__labels")
    old = Subquery(_copy_in(before).values("labels"))
    found = {}
    for name, items in (("challenged", closed.exclude(objection=None)), ("controls", closed.filter(objection=None))):
        found[name] = share(items.alias(labels=new).exclude(labels=old).count(), items.count())
    return found
