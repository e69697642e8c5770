"""Taking an erased ticket's words and values out of plans, predictions, scorecards, provenance and signed records."""

from evaluation.models import Candidate, DecisionRecord, Design, GivenProvenance
from evaluation.predictions import Predictions
from evaluation.predictions.layout import meanings
from evaluation.record.content import content_digest
from evaluation.record.parts import Json, section
from labeling.actions.erasing.copies import clear_field
from labeling.card import spelling
from labeling.queries.erasure_scope import Scope
from labeling.traces import LEFT


def after_erasure(scope: Scope) -> None:
    """Runs inside the erasure's transaction. No count, figure or verdict changes."""
    project = scope.project
    clear_field(scope, project.plans.all(), "document")
    clear_field(scope, project.runs.all(), "scorecard")
    clear_field(scope, project.candidates.all(), "name")
    clear_field(scope, project.endpoints.all(), "parameters", short_texts=True)
    clear_field(scope, GivenProvenance.objects.filter(candidate__project=project), "document", short_texts=True)
    clear_field(scope, Design.objects.filter(pool__project=project), "names")
    for candidate in project.candidates.values_list("pk", flat=True):
        _clear_predictions(scope, Candidate.objects.get(pk=candidate))
    for record in project.records.all():
        _clear_record(scope, record)


def _clear_predictions(scope: Scope, candidate: Candidate) -> None:
    """A row that no run has used is kept as it was written, and a model's stray reply may quote its ticket."""
    stored, keys = Predictions.from_bytes(bytes(candidate.predictions)), {ticket.key for ticket in scope.tickets}
    known = {word for card in scope.cards for question in card.questions for word in meanings(card, question)}
    changed = False
    for entries in stored.questions.values():
        own = [index for index, key in enumerate(entries.keys) if key in keys]
        for index in own:
            if entries.labels and spelling(entries.labels[index]) not in known:
                entries.labels[index], changed = LEFT, True
        rows = set(entries.rows[own].tolist())
        for index, (row, _) in enumerate(entries.faults):
            if row in rows:
                entries.faults[index], changed = (row, "The row could not be read, and its ticket was erased."), True
    if changed:
        Candidate.objects.filter(pk=candidate.pk).update(predictions=stored.to_bytes())


def _clear_record(scope: Scope, record: DecisionRecord) -> None:
    def cleared(signed: Json, digest: str) -> tuple[Json, str]:
        left = scope.traces.from_data(signed)
        if left == signed:
            return signed, digest
        note = f"Erasure {scope.number} took a person's data out of this record. Until then its digest was {digest}."
        left["sections"].append(section("Changed after signing", notes=[note]))
        # A record that had been tampered with must not come out of this with a digest that matches.
        return left, content_digest(left) if content_digest(signed) == digest else digest

    record.content, record.digest = cleared(record.content, record.digest)
    record.copy, record.copy_digest = cleared(record.copy, record.copy_digest)
    record.save()
