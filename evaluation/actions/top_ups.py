"""Labeling more test tickets after an INCONCLUSIVE run, and getting the candidate's answers to them."""

import tempfile
from pathlib import Path

from evaluation.models import Run
from evaluation.queries.top_ups import supply_for, top_up_obstacle
from evaluation.queries.unanswered import unanswered
from labeling.actions.exporting import put_to_use
from labeling.actions.exposure import expose
from labeling.actions.pools import draw_from_pool
from labeling.actions.rounds import start_top_up_round
from labeling.models import GoldSet, Round
from labeling.queries.gold_sets import verified_rows
from labeling.queries.pools import pool_of
from workspace import sql
from workspace.access import LEADS, SUBMITTERS, Actor, audit, authorize, writing
from workspace.errors import Conflict
from workspace.tables.write import write_csv
from workspace.text import counted


def start_top_up(actor: Actor, run: Run, size: int, overlap: int) -> Round:
    with writing(actor, run.project, LEADS):
        if obstacle := top_up_obstacle(run):
            raise Conflict(obstacle)
        pool = pool_of(run.gold_set)
        if (left := supply_for(run.gold_set).left) < size:
            way_out = "Draw fewer" if pool else "Import more, or draw fewer"
            raise Conflict(f"There are only {counted(left, 'unlabeled ticket')} to draw. {way_out}.")
        if pool:
            new = draw_from_pool(actor, pool, Round.Kind.TOP_UP, size, overlap, {"run": run.number})
        else:
            new = start_top_up_round(actor, run.gold_set, run.number, size, overlap)
        audit(actor, run.project, "topped up a run", run=run.number, round=new.number)
    return new


def download_unanswered(actor: Actor, run: Run, gold: GoldSet) -> bytes:
    """The tickets of `gold` that the run's candidate or incumbent has yet to answer, as CSV without labels."""
    project = run.project
    authorize(actor, project, SUBMITTERS)
    keys, columns = unanswered(run, gold).either, gold.facts["slice_columns"]
    if not keys:
        raise Conflict(f"The candidate has answered every ticket that a run on “{gold.name}” needs.")
    rows = (
        [row.key, row.subject, row.text, *(row.slices[name] for name in columns)]
        for row in verified_rows(gold)
        if row.key in keys
    )
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "tickets.csv"
        write_csv(file, ["id", "subject", "text", *columns], rows)
        data = file.read_bytes()
    with writing(actor, project, SUBMITTERS):
        put_to_use(gold)
        for batch in sql.batches(sorted(keys)):
            expose(actor, project, project.tickets.filter(key__in=batch))
        audit(actor, project, "downloaded unanswered tickets", name=gold.name, run=run.number, tickets=len(keys))
    return data
