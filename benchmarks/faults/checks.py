"""Compares what people were told with what the database holds. It reads the tables, not through Goldgate."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchmarks.faults.people import CUSTOMER, ROWS, Ledger
from benchmarks.faults.projects import JUDGED
from benchmarks.faults.stacks import Stack

# A request whose answer was lost is sent again, and a second freeze under one name is refused.
_FAIR_FAILURES = ("was tried 3 times", "already exists")
_AUDITED = {
    "import_tickets": "imported tickets",
    "import_labels": "imported labels",
    "freeze": "froze a gold set",
    "evaluate": "scored a candidate",
}


def findings(stack: Stack, ledger: Ledger) -> list[str]:
    found = [*ledger.findings, *_judgments(stack, ledger), *_jobs(stack, ledger), *_what_jobs_made(stack)]
    return [*found, "A log holds ticket text."] if CUSTOMER in stack.log() else found


def _judgments(stack: Stack, ledger: Ledger) -> Iterator[str]:
    rows = stack.query(
        """SELECT a.id, j.labels, j.note FROM labeling_judgment j JOIN workspace_user u ON u.username = j.rater
           LEFT JOIN labeling_assignment a ON a.item_id = j.item_id AND a.user_id = u.id AND a.state = 'judged'"""
    )
    stored = Counter((assignment, (json.loads(labels)["queue"], note)) for assignment, labels, note in rows)
    told = Counter(ledger.judgments.items())
    yield from (f"The judgment of assignment {assignment} is lost." for assignment, _ in told - stored)
    yield from (f"Assignment {assignment} has a judgment that nobody gave." for assignment, _ in stored - told)
    events = stack.query("SELECT details FROM workspace_auditevent WHERE action IN ('judged', 'corrected a judgment')")
    audited = Counter(json.loads(details)["assignment"] for (details,) in events)
    for assignment in ledger.judgments:
        if audited[assignment] != 1:
            yield f"Assignment {assignment} was stored {audited[assignment]} times."
    crowded = stack.query("SELECT item_id FROM labeling_judgment GROUP BY item_id HAVING count(*) > 2")
    yield from (f"Item {item} has more judgments than the overlap." for (item,) in crowded)


def _jobs(stack: Stack, ledger: Ledger) -> Iterator[str]:
    jobs = stack.query("SELECT id, kind, state, result FROM workspace_job")
    yield from (f"Job {job} is lost." for job in set(ledger.jobs) - {job for job, *_ in jobs})
    for job, _, state, result in jobs:
        if state == "failed" and not any(cause in result for cause in _FAIR_FAILURES):
            yield f"Job {job} failed for no fault: {result}"
        elif state not in ("done", "failed"):
            yield f"Job {job} never ended."
    done = Counter(kind for _, kind, state, _ in jobs if state == "done")
    audited = Counter(action for (action,) in stack.query("SELECT action FROM workspace_auditevent"))
    for kind, action in _AUDITED.items():
        if done[kind] != audited[action]:
            yield f"{done[kind]} jobs of the kind {kind} are done, and {audited[action]} took effect."


def _what_jobs_made(stack: Stack) -> Iterator[str]:
    stored = dict(stack.query("SELECT job_id, count(*) FROM labeling_ticket GROUP BY job_id"))
    for job, result in _results(stack, "import_tickets").items():
        if (count := stored.get(job, 0)) != result["imported"] or count not in (0, ROWS):
            yield f"Import {job} left {count} tickets."
    project = f"SELECT id FROM workspace_project WHERE slug = '{JUDGED}'"
    ((settled,),) = stack.query(f"SELECT count(*) FROM labeling_result WHERE project_id = ({project})")
    if settled % ROWS:
        yield f"Imports of labels left {settled} tickets settled."
    sizes = dict(stack.query("SELECT gold_set_id, count(*) FROM labeling_goldticket GROUP BY gold_set_id"))
    for gold, number in stack.query("SELECT id, number FROM labeling_goldset WHERE frozen_at IS NOT NULL"):
        if sizes.get(gold) != ROWS * number:
            yield f"Gold set {number} holds {sizes.get(gold, 0)} tickets."
    reported = sorted({result["run"] for result in _results(stack, "evaluate").values()})
    if (runs := [run for (run,) in stack.query("SELECT number FROM evaluation_run ORDER BY number")]) != reported:
        yield f"Jobs reported the runs {reported}, and {runs} are stored."


def _results(stack: Stack, kind: str) -> dict[int, Any]:
    done = stack.query(f"SELECT id, result FROM workspace_job WHERE kind = '{kind}' AND state = 'done'")
    return {job: json.loads(result) for job, result in done}
