"""Taking erased tickets out of whatever has copied or quoted them."""

from typing import Any

from django.db.models import QuerySet

from labeling.actions.import_leftovers import discard_import_leftovers
from labeling.goldset.digest import Digest, example_digests
from labeling.models import CardDraft, Decision, GoldSet, GoldTicket, Judgment, Revision
from labeling.queries.erased import erased_fingerprint
from labeling.queries.erasure_preview import stored_files
from labeling.queries.erasure_scope import Scope
from labeling.queries.gold_sets import erased_in, present_digest
from workspace import sql
from workspace.errors import Refusal
from workspace.fields import canonical
from workspace.jobs.files import delete_file
from workspace.models import Job

_WITHDRAWN = "This job did not finish. The reason could quote a ticket, and was removed by an erasure."


def clear_field(scope: Scope, rows: QuerySet[Any], field: str, *, short_texts: bool = False) -> None:
    """Of text or JSON."""
    for batch in sql.batches(rows.values_list("pk", flat=True), 100):
        stored = rows.model._base_manager
        for pk, value in stored.filter(pk__in=batch).values_list("pk", field):
            if (left := scope.traces.from_data(value, short_texts=short_texts)) != value:
                stored.filter(pk=pk).update(**{field: left})


def clear_jobs(scope: Scope) -> None:
    """Files and refusals go whole: they also hold rows that never became tickets, and parts of cells."""
    project = scope.project
    for file in stored_files(project):
        delete_file(file)
    GoldSet.with_staged.filter(project=project, frozen_at=None).delete()
    discard_import_leftovers(project)
    for pk, state, result in project.jobs.exclude(result=None).values_list("pk", "state", "result"):
        if state == Job.State.FAILED:
            counts = {name: fact for name, fact in result.items() if isinstance(fact, int)}
            project.jobs.filter(pk=pk).update(result=Refusal(_WITHDRAWN).as_json() | counts)
        elif quoting := [name for name in ("notes", "problems") if result.get(name)]:
            project.jobs.filter(pk=pk).update(result=result | {name: [] for name in quoting})
    clear_field(scope, project.jobs.filter(state=Job.State.DONE), "result")
    ended = project.jobs.filter(state__in=[Job.State.DONE, Job.State.FAILED])
    _forget_mapped_words(scope, ended)
    clear_field(scope, ended, "params")


def _forget_mapped_words(scope: Scope, jobs: QuerySet[Job]) -> None:
    """In a shifted row, the word that a lead mapped was a ticket's text or requester. Later previews would show it."""
    for pk, params in jobs.filter(kind=Job.Kind.IMPORT_LABELS).values_list("pk", "params"):
        mapped = params.get("mapping", {})
        kept = {word: key for word, key in mapped.items() if scope.traces.from_text(word, short_texts=True) == word}
        if kept != mapped:
            jobs.filter(pk=pk).update(params=params | {"mapping": kept})


def clear_notes(scope: Scope) -> None:
    """Those on the tickets go whole, and those on other tickets lose what they quote."""
    project = scope.project
    for model, ticket in ((Judgment, "item__ticket"), (Revision, "judgment__item__ticket"), (Decision, "ticket")):
        for field in ("note",) if model is Decision else ("note", "reason"):
            written = model._base_manager.filter(card__project=project).exclude(**{field: ""})
            written.filter(**{f"{ticket}__in": scope.ids}).update(**{field: ""})
            clear_field(scope, written, field, short_texts=field == "note")
    clear_field(scope, project.rounds.all(), "design")
    clear_field(scope, project.events.exclude(action__in=["judged", "skipped"]), "details")


def clear_gold_sets_and_cards(scope: Scope) -> None:
    project = scope.project
    for gold in project.gold_sets.select_related("card"):
        _clear_gold_set(scope, gold)
    for stored in (*project.cards.all(), *CardDraft.objects.filter(project=project)):
        if (card := scope.traces.from_card(stored.card)).as_data() != stored.card.as_data():
            stored.document = card.model_dump_json(exclude_defaults=True)
            stored.save(update_fields=["document"])


def _clear_gold_set(scope: Scope, gold: GoldSet) -> None:
    """Leaves the digest as it is wherever it can. A set that did not match its digest still does not."""
    was = GoldSet.objects.get(pk=gold.pk)
    card = scope.traces.from_card(was.card.card)
    kept = set(example_digests(card))
    gold.card.card, gold.facts = card, scope.traces.from_data(gold.facts)
    gold.erased_examples += [each for each in example_digests(was.card.card) if each not in kept]
    changes = gold.format == 1 or Digest(card, gold.manifest).hex() != Digest(was.card.card, was.manifest).hex()
    rehash = changes and present_digest(was) == (was.digest_after_erasure or was.digest)

    for pk, ticket, key, slices in erased_in(gold).values_list("pk", "ticket", "key", "slices"):
        empty = f"UPDATE {GoldTicket._meta.db_table} SET subject = '', text = '', fingerprint = %s, slices = %s"
        sql.run(f"{empty} WHERE id = %s", erased_fingerprint(key), canonical(scope.cells_left(ticket, slices)), pk)
    if rehash and (digest := present_digest(gold)) != gold.digest:
        gold.digest_after_erasure = digest
    gold.save(update_fields=["facts", "erased_examples", "digest_after_erasure"])
