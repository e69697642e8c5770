"""Emptying the tickets themselves, and taking them out of the work in hand."""

import secrets

from django.db.models import Exists, F, OuterRef, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from labeling.goldset.digest import TEST
from labeling.models import Assignment, ErasedTexts, ErasedTicket, Erasure, GoldTicket, Item, Judgment, Ticket
from labeling.queries.erased import erased_fingerprint, mark
from labeling.queries.erasure_preview import identical_left
from labeling.queries.erasure_scope import Scope
from labeling.settling import SETTLED, Status
from workspace import sql
from workspace.fields import canonical


def empty_tickets(scope: Scope, erasure: Erasure) -> None:
    _remember_texts(scope)
    ErasedTicket.objects.bulk_create(ErasedTicket(ticket_id=pk, erasure=erasure) for pk in scope.ids)
    for ticket in scope.tickets:
        empty = "UPDATE labeling_ticket SET subject = '', text = '', fingerprint = %s, body_fingerprint = NULL"
        sql.run(f"{empty} WHERE id = %s", erased_fingerprint(ticket.key), ticket.pk)
    for pk, cells in Ticket.with_staged.filter(erased__erasure__project=scope.project).values_list("pk", "columns"):
        if (left := scope.cells_left(pk, cells)) != cells:
            sql.run("UPDATE labeling_ticket SET columns = %s WHERE id = %s", canonical(left), pk)


def _remember_texts(scope: Scope) -> None:
    """Not a text that another ticket has too, such as “Thanks”: it is nobody's own."""
    shared = set(identical_left(scope).values_list("fingerprint", flat=True))
    own = [ticket for ticket in scope.tickets if ticket.fingerprint not in shared and ticket.subject + ticket.text]
    known, _ = ErasedTexts.objects.get_or_create(project=scope.project, defaults={"key": secrets.token_hex(32)})
    texts = {text for ticket in own for text in (ticket.fingerprint, ticket.body_fingerprint) if text}
    known.marks = sorted({*known.marks, *(mark(known.key, text) for text in texts)})
    known.save()


def end_labeling(scope: Scope) -> None:
    """Their rounds go on without them. Judgments stay, and can no longer be corrected."""
    items, now = Item.objects.filter(ticket__in=scope.ids), timezone.now()
    unjudged = Assignment.objects.filter(item__in=items).exclude(state=Assignment.State.JUDGED)
    unjudged.update(slot=None, expires_at=None)
    judged = items.filter(Exists(Judgment.objects.filter(item=OuterRef("pk"))))
    judged.filter(open=True).update(closed_at=Coalesce(F("closed_at"), Value(now)))
    items.update(open=False, free=0, seen_at=now)

    # A test keeps its erased tickets in later versions, or erasing a candidate's mistakes would buy a PASS.
    results = scope.project.results.filter(ticket__in=scope.ids)
    tested = GoldTicket.objects.filter(ticket=OuterRef("ticket"), split=TEST)
    results.exclude(Exists(tested), status__in=SETTLED).delete()
    # Read again under a new card, their judgments could make a dispute that nobody can decide.
    results.filter(decided_as="").update(decided_as=Status.HUMAN)
