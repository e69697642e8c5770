"""Judging a leased ticket, correcting the judgment, or skipping the ticket."""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from django.utils import timezone
from pydantic import ConfigDict, Field

from labeling import blind
from labeling.actions.leases import fill_desk, seat_of
from labeling.card import OUT_OF_SCOPE, Card
from labeling.models import Assignment, CardVersion, Item, Judgment, Revision
from labeling.queries.cards import current_card
from labeling.queries.items import possible_judges
from labeling.results import close_items
from labeling.settling import Issues, Labels
from workspace import sql
from workspace.access import LABELERS, audit, writing
from workspace.errors import Conflict, Invalid, NotFound
from workspace.fields import canonical
from workspace.models import Project, Role, User
from workspace.text import typed_text

LONGEST_NOTE = 2_000
_LONGEST_SECONDS = 3_600  # Anything longer is a tab left open.


@dataclass(frozen=True)
class Submission:
    __pydantic_config__ = ConfigDict(extra="forbid")  # A misspelled “unsure” must not pass for a sure answer.

    answers: Issues
    unsure: bool = False
    reason: str = ""
    note: str = ""
    seconds: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    card: int | None = None  # the version on screen; by default the last that the person acknowledged
    first: bool = False  # meant as a first answer, so refused where it would correct one


class _Lease(NamedTuple):
    id: int
    state: str
    slot: int | None
    item: int
    ticket: int
    slots: int
    round: int
    overlap: int
    judged_by_others: int
    skipped_by_others: int


def submit_judgment(user: User, assignment: int, submission: Submission) -> tuple[Labels, blind.Desk]:
    """Sending the same answer again changes nothing. Sending another one corrects the first."""
    project = _project_of(user, assignment)
    with writing(user, project, LABELERS) as role:
        current = current_card(project)
        seat = seat_of(user, project, current)
        version = _version(project, current, submission.card or seat.card_number)
        answer = _checked(version.card, submission)
        lease = _lease(assignment)
        if lease.state == Assignment.State.JUDGED:
            _correct(user, project, current, lease, answer, version, submission.first)
        elif lease.state == Assignment.State.SKIPPED:
            raise Conflict("You skipped this ticket or were shown its labels, so it went to someone else.")
        elif lease.slot is None:
            raise Conflict("This answer was not stored: the ticket went to someone else, or its round was closed.")
        else:
            seconds = submission.seconds and min(submission.seconds, _LONGEST_SECONDS)
            _store(user, lease, answer | {"seconds": seconds, "by_lead": role == Role.LEAD}, version)
            audit(user, project, "judged", assignment=assignment)
            _close_if_done(project, current, lease, judged=True)
        read_desk = fill_desk(user, project, role, current, seat)
    return answer["labels"], read_desk()


def skip_assignment(user: User, assignment: int) -> blind.Desk:
    project = _project_of(user, assignment)
    with writing(user, project, LABELERS) as role:
        current, lease = current_card(project), _lease(assignment)
        if lease.state == Assignment.State.JUDGED:
            raise Conflict("You have judged this ticket. Correct the judgment, or mark it as unsure.")
        if lease.state == Assignment.State.LEASED:
            expiry = None if lease.slot is None else timezone.now()
            Assignment.objects.filter(pk=assignment).update(state=Assignment.State.SKIPPED, expires_at=expiry)
            audit(user, project, "skipped", assignment=assignment)
            if lease.slot is not None:
                _close_if_done(project, current, lease, judged=False)
        read_desk = fill_desk(user, project, role, current, seat_of(user, project, current))
    return read_desk()


def _project_of(user: User, assignment: int) -> Project:
    found = sql.run(
        """SELECT p.id, p.slug FROM labeling_assignment a JOIN workspace_project p ON p.id = a.project_id
           WHERE a.id = %s AND a.user_id = %s""",
        assignment,
        user.pk,
    )
    if not found:
        raise NotFound("You have no such assignment.")
    return Project.from_db("default", ["id", "slug"], found[0])


def _lease(assignment: int) -> _Lease:
    others = "(SELECT COUNT(*) FROM labeling_assignment o WHERE o.item_id = i.id AND o.id <> a.id AND o.state = '{}')"
    query = f"""SELECT a.id, a.state, a.slot, i.id, i.ticket_id, i.slots, r.id, r.overlap,
               {others.format("judged")}, {others.format("skipped")} FROM labeling_assignment a
               JOIN labeling_item i ON i.id = a.item_id JOIN labeling_round r ON r.id = i.round_id WHERE a.id = %s"""
    return _Lease(*sql.run(query, assignment)[0])


def _version(project: Project, current: CardVersion, number: int) -> CardVersion:
    version = current if number == current.number else project.cards.filter(number=number).first()
    if version is None:
        raise Invalid(f"The card has no version {number}.")
    return version


def _checked(card: Card, submission: Submission) -> dict[str, Any]:
    issues = {key: sorted(set(marked)) for key, marked in submission.answers.items() if marked}
    labels = {key: card.question(key).derive(marked) for key, marked in issues.items()}
    if OUT_OF_SCOPE in labels.values():
        if set(labels.values()) != {OUT_OF_SCOPE}:
            raise Invalid("A ticket is out of scope as a whole, so no question takes another label.")
        issues = {question.key: [OUT_OF_SCOPE] for question in card.questions}
        labels = dict.fromkeys(issues, OUT_OF_SCOPE)
    # Someone who is unsure may leave questions open. Otherwise the card refuses, naming the first.
    if not submission.unsure and len(labels) < len(card.questions):
        labels = card.derive(issues)
    reason = typed_text(submission.reason, "a reason", 200) if OUT_OF_SCOPE in labels.values() else ""
    note = typed_text(submission.note, "a note", LONGEST_NOTE)
    return {"issues": issues, "labels": labels, "unsure": submission.unsure, "reason": reason, "note": note}


def _store(user: User, lease: _Lease, answer: dict[str, Any], version: CardVersion) -> None:
    assert lease.slot is not None
    row = answer | {
        "issues": canonical(answer["issues"]),
        "labels": canonical(answer["labels"]),
        "item_id": lease.item,
        "round_id": lease.round,
        "card_id": version.pk,
        "rater": user.username,
        "tiebreak": lease.slot > lease.overlap,
        "at": timezone.now(),
    }
    sql.run(f"INSERT INTO labeling_judgment ({', '.join(row)}) VALUES ({sql.marks(len(row))})", *row.values())
    sql.run("UPDATE labeling_assignment SET state = 'judged', expires_at = NULL WHERE id = %s", lease.id)


def _close_if_done(project: Project, current: CardVersion, lease: _Lease, *, judged: bool) -> None:
    """The lease has just been judged, or else skipped."""
    full, skipped = lease.judged_by_others + judged == lease.slots, lease.skipped_by_others or not judged
    if full or (skipped and not possible_judges(project, Item.objects.get(pk=lease.item)).exists()):
        close_items(project, current, [(lease.item, lease.ticket)])


def _correct(
    user: User,
    project: Project,
    current: CardVersion,
    lease: _Lease,
    answer: dict[str, Any],
    version: CardVersion,
    first: bool,
) -> None:
    stored = Judgment.objects.filter(item=lease.item, rater=user.username)
    judgment = stored.select_related("item").get()
    before = {name: getattr(judgment, name) for name in answer}
    if before == answer:
        return
    if first:
        raise Conflict("You had already judged this ticket in another tab. That answer stands: go back to correct it.")
    item = judgment.item
    if item.closed_at and _stands(judgment, item):
        raise Conflict("This ticket's result has been seen, so your first answer stands. Tell a lead.")
    Revision.objects.create(judgment=judgment, card_id=judgment.card_id, at=judgment.at, **before)
    stored.update(card=version, at=timezone.now(), **answer)
    audit(user, project, "corrected a judgment", assignment=lease.id)
    if item.closed_at and not item.open:
        close_items(project, current, [(lease.item, lease.ticket)])


def _stands(judgment: Judgment, item: Item) -> bool:
    """Whether a lead has seen the judgment, or something has been built on it or put in its place."""
    ticket = item.ticket
    return (
        (item.seen_at is not None and item.seen_at >= judgment.at)
        or ticket.frozen.filter(item=item).exists()
        or ticket.items.filter(open=True).exclude(pk=item.pk).exists()
        or (ticket.result.item_id, ticket.result.decision_id) != (item.pk, None)
    )
