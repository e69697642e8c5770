"""What is stated and what is known about where a run's candidate came from."""

from evaluation.models import GivenProvenance, Run
from evaluation.provenance import Provenance
from evaluation.record.provenance import RunProvenance
from workspace.fields import canonical


def provenance_of(run: Run) -> RunProvenance:
    stored = GivenProvenance.objects.filter(candidate=run.candidate_id).select_related("user").first()
    given = Provenance.model_validate(stored.document if stored else {})
    given_by = stored.user.username if stored and stored.user else "the goldgate command"
    return RunProvenance(run.plan.plan, given, given_by, _known(run))


def _known(run: Run) -> dict[str, tuple[str, str]]:
    known = {}
    if digest := (run.scorecard.get("training") or {}).get("digest"):
        known["training_data_hash"] = digest, "The training file given to the run"
    if number := run.scorecard["calls"].get("endpoint"):
        endpoint = run.project.endpoints.get(number=number)
        source = f"Sent to {endpoint.title}"
        if prompt := endpoint.speaking(run.gold_set.card.card).prompt:
            known["prompt"] = prompt, source
        if prompt or endpoint.parameters:
            model = {"model": endpoint.model} if endpoint.model else {}
            known["parameters"] = canonical(endpoint.parameters | model), source
    return known
