"""Which tickets wait for a lead, and what an adjudicator is shown of each."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet

from labeling.blind import BlindTicket, shown_columns
from labeling.card_history import CardHistory
from labeling.models import Judgment, Result, Round, Ticket
from labeling.queries.cards import card_history
from labeling.queries.items import possible_judges
from labeling.queries.judged import confusing, translated
from labeling.queries.scope import Pair, answers_given
from labeling.queries.tickets import BEING_LABELED
from labeling.settling import DISPUTED, SETTLED, Issues, Labels, Status, as_issues
from workspace.models import Project, Role, User


@dataclass(frozen=True)
class Opinion:
    """A judgment without its author."""

    issues: Issues
    labels: Labels
    unsure: bool = False
    reason: str = ""
    note: str = ""
    tiebreak: bool = False


@dataclass(frozen=True)
class Case:
    id: int
    version: int
    ticket: BlindTicket
    why: str
    opinions: list[Opinion]
    labels: Labels  # of the questions that are not in dispute
    identical: bool  # the opinions are the labels of identical tickets, and a decision settles them all
    own: bool
    may_ask_for_another: bool


def open_disputes(project: Project) -> QuerySet[Ticket]:
    disputed = project.results.filter(status__in=DISPUTED).values("ticket")
    return Ticket.with_staged.filter(~BEING_LABELED, pk__in=disputed)


def disputed_between(project: Project, pair: Pair) -> Q:
    """Disputes in which one person gave the pair's first label and another its second."""
    judgments = Judgment.objects.filter(item__in=project.results.filter(status__in=DISPUTED).values("item"))
    given = answers_given(project, judgments)
    votes = translated([value[:-1] for value in given.values], card_history(project))
    return Q(result__item__in=confusing(given.key, given.value, votes, pair))


def conflicting_twins(project: Project) -> QuerySet[Ticket]:
    """One ticket of each text that was settled with different labels."""
    tickets = Ticket.with_staged.filter(project=project)  # A staged ticket has no result to differ.
    repeated = tickets.values("fingerprint").annotate(copies=Count("pk")).filter(copies__gt=1).values("fingerprint")
    settled = tickets.filter(~BEING_LABELED, fingerprint__in=repeated, result__status__in=SETTLED)
    groups = settled.values("fingerprint").annotate(kinds=Count("result__labels", distinct=True), first=Min("pk"))
    return Ticket.with_staged.filter(pk__in=groups.filter(kinds__gt=1).values("first"))


def twins_of(ticket: Ticket) -> QuerySet[Ticket]:
    """The settled tickets with its text, itself included."""
    same = Ticket.objects.filter(project=ticket.project_id, fingerprint=ticket.fingerprint)
    return same.filter(~BEING_LABELED, result__status__in=SETTLED).select_related("result")


def case_version(tickets: Iterable[Ticket]) -> int:
    """Rises whenever any of the tickets' results changes."""
    return sum(ticket.result.version for ticket in tickets)


def labeled_by(username: str | OuterRef, ticket: int | OuterRef) -> QuerySet[Judgment]:
    return Judgment.objects.filter(item__ticket=ticket, rater=username)


def for_another_lead(project: Project, lead: User) -> Q:
    """Tickets that this lead labeled while some other lead did not, or challenged while there is another lead."""
    others = project.members.filter(role=Role.LEAD, active=True).exclude(user=lead)
    impartial = others.filter(~Exists(labeled_by(OuterRef("user__username"), OuterRef(OuterRef("pk")))))
    challenges = project.rounds.filter(kind=Round.Kind.CHALLENGE, started_by=lead)
    challenged = Exists(Result.objects.filter(ticket=OuterRef("pk"), item__round__in=challenges, status__in=DISPUTED))
    labeled = Exists(labeled_by(lead.username, OuterRef("pk")))
    return Q(challenged, Exists(others)) | Q(labeled, Exists(impartial), ~Exists(_challenged_by_another(project, lead)))


def _challenged_by_another(project: Project, lead: User) -> QuerySet[Result]:
    """Whoever challenged a ticket knows a candidate's answer, which weighs more than having labeled it once."""
    challenges = project.rounds.filter(kind=Round.Kind.CHALLENGE, started_by__isnull=False).exclude(started_by=lead)
    return Result.objects.filter(ticket=OuterRef("pk"), item__round__in=challenges)


def opinions_on(item: int | None, history: CardHistory) -> list[Opinion]:
    """Sorted by what they say, since the order of arrival would tell who said it."""
    opinions = []
    for judgment in Judgment.objects.filter(item=item) if item else ():
        issues, labels, unsure = history.translate(judgment.vote, judgment.card_id)
        opinions.append(Opinion(issues, labels, unsure, judgment.reason, judgment.note, judgment.tiebreak))
    return sorted(opinions, key=repr)


def describe_cases(project: Project, lead: User, tickets: list[Ticket], identical: bool) -> list[Case]:
    history, shown = card_history(project), shown_columns(project)
    cases = []
    for ticket in tickets:
        result = ticket.result
        if identical:
            given = twins_of(ticket).values_list("result__labels", flat=True).distinct()
            opinions = sorted((Opinion(as_issues(labels), labels) for labels in given), key=repr)
            agreed = _shared(result.labels, opinions)
        else:
            opinions, agreed = opinions_on(result.item_id, history), result.labels
            if result.status == Status.CONTRARY:
                opinions.append(Opinion(as_issues(agreed), agreed, note="What the ticket had before this round."))
                agreed = _shared(agreed, opinions)
        cases.append(
            Case(
                id=ticket.pk,
                version=case_version(twins_of(ticket) if identical else [ticket]),
                ticket=BlindTicket.of(ticket.subject, ticket.text, ticket.columns, shown, history.latest.card),
                why="Identical texts have different labels" if identical else Status(result.status).title,
                opinions=opinions,
                labels=agreed,
                identical=identical,
                own=labeled_by(lead.username, ticket.pk).exists(),
                may_ask_for_another=not identical and may_take_another_judgment(project, ticket),
            )
        )
    return cases


def _shared(labels: Labels, opinions: list[Opinion]) -> Labels:
    return {key: label for key, label in labels.items() if all(o.labels.get(key, label) == label for o in opinions)}


def may_take_another_judgment(project: Project, ticket: Ticket) -> bool:
    item = ticket.result.item
    if item is None or item.round.number == 0 or ticket.result.status in (*SETTLED, Status.AUDIT):
        return False
    return possible_judges(project, item).exists()
