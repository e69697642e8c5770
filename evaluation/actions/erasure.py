"""Taking an erased ticket's words and values out of plans, scorecards, provenance and signed records."""

from evaluation.models import DecisionRecord
from evaluation.models.provenance import GivenProvenance
from evaluation.record.content import content_digest
from evaluation.record.parts import Json, section
from labeling.actions.erasing.copies import clear_field
from labeling.queries.erasure_scope import Scope


def after_erasure(scope: Scope) -> None:
    """Runs inside the erasure's transaction. No count, figure or verdict changes."""
    project = scope.project
    clear_field(scope, project.plans.all(), "document")
    clear_field(scope, project.runs.all(), "scorecard")
    clear_field(scope, project.candidates.all(), "name")
    clear_field(scope, project.endpoints.all(), "parameters", short_texts=True)
    clear_field(scope, GivenProvenance.objects.filter(candidate__project=project), "document", short_texts=True)
    for record in project.records.all():
        _clear_record(scope, record)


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
