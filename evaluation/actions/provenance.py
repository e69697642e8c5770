"""Stating where a candidate came from."""

from evaluation.models import GivenProvenance, Run
from evaluation.provenance import TITLES, Provenance
from evaluation.record.provenance import prompt_digest
from workspace.access import SUBMITTERS, Actor, account, audit, writing


def give_provenance(actor: Actor, run: Run, given: Provenance, *, amend: bool = False) -> None:
    """It holds for every run of the candidate. It replaces what was stated before or, with `amend`, adds to it."""
    with writing(actor, run.project, SUBMITTERS):
        stored = GivenProvenance.objects.filter(candidate=run.candidate_id).first()
        before = stored.document if stored else {}
        now = (before if amend else {}) | given.as_data()
        if changed := {name: now.get(name, "") for name in TITLES if now.get(name) != before.get(name)}:
            fields = {"document": now, "user": account(actor)}
            GivenProvenance.objects.update_or_create(candidate_id=run.candidate_id, defaults=fields)
            if changed.get("prompt"):  # It may quote tickets, and the audit trail holds none.
                changed["prompt"] = prompt_digest(changed["prompt"])
            audit(actor, run.project, "stated a candidate's provenance", run=run.number, **changed)
