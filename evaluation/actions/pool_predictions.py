"""Storing a candidate's predictions before its tickets are labeled."""

from pathlib import PurePath

from evaluation.predictions import read_predictions
from evaluation.predictions.completion import lacking
from labeling.queries.cards import current_card
from labeling.queries.pools import drawable
from workspace import sql
from workspace.access import SUBMITTERS, Actor
from workspace.errors import Invalid
from workspace.jobs.claim import Claim
from workspace.jobs.queue import Upload, request_job
from workspace.models import Job, Project
from workspace.text import counted, typed_text


def request_pool_predictions(actor: Actor, project: Project, upload: Upload, name: str = "") -> Job:
    params = {"name": typed_text(name, "a name", 255)}
    return request_job(actor, project, SUBMITTERS, Job.Kind.STORE_PREDICTIONS, params, upload)


def store_predictions(claim: Claim) -> None:
    project, (data, filename) = claim.project, claim.upload()
    card = current_card(project).card
    predictions = read_predictions(data, filename, card)
    claim.report("Matching the predictions with the pool", 50)
    pool = [key for (key,) in sql.raw_rows(drawable(project).values_list("key"))]
    missing = set(lacking(predictions, pool, card))
    if len(missing) == len(pool):
        raise Invalid(f"The file answers none of the {counted(len(pool), 'ticket')} that need labels. Check its ids.")
    predictions.answers_for([key for key in pool if key not in missing], card)  # A bad row is refused now, not later.
    fields = {"name": claim.params["name"] or PurePath(filename).stem, "predictions": predictions.to_bytes()}

    with claim.finishing(SUBMITTERS):
        candidate, new = project.candidates.get_or_create(digest=predictions.digest, defaults=fields)
        covered = len(pool) - len(missing)
        notes = [f"“{candidate.name}” answers {covered:,} of the {counted(len(pool), 'ticket')} that need labels."]
        notes += ["A design needs a prediction for every ticket that it draws from."] * bool(missing)
        notes += ["These predictions were already present, and keep their name."] * (not new)
        result = {"candidate": candidate.pk, "name": candidate.name, "pool": len(pool), "covered": covered}
        claim.finish("stored predictions for the pool", result | {"notes": [*notes, *predictions.notes]})
