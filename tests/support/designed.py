"""A pool whose true labels a test knows, with predictions for it."""

import hashlib

from evaluation.actions.attachments import Attachments
from evaluation.actions.designs import start_designed_round
from evaluation.actions.plans import lock_plan
from evaluation.actions.pool_predictions import request_pool_predictions
from evaluation.actions.runs import request_run
from evaluation.designs.choice import Choice
from evaluation.plan import Plan
from labeling.goldset.digest import TEST
from tests.support.team import table
from workspace.jobs.runner import wait_for

NO_WORSE = {"criteria": [{"metric": "accuracy", "change": True, "at_least": -0.01}]}


def text(key):
    """No two are near-identical."""
    return f"{key} {hashlib.sha256(str(key).encode()).hexdigest()[:24]}"


def truth(key):
    return "outage" if int(key) % 2 else "billing"


def true_label(of_text):
    return truth(of_text.split()[0])


def import_pool(team, keys):
    rows = [{"id": n, "text": text(n), "channel": "chat" if n % 10 == 0 else "mail"} for n in keys]
    team.import_tickets(rows, slices=("channel",))


def predictions(labels, confidence=None):
    return [
        {"id": key, "label": label} | ({"confidence": confidence(int(key))} if confidence else {})
        for key, label in labels.items()
    ]


def erring(keys, wrong):
    """Right on every ticket but these."""
    return {key: "security" if key in wrong else truth(key) for key in keys}


def store(team, labels, name="model", confidence=None):
    job = request_pool_predictions(team.lead, team.project, table(predictions(labels, confidence)), name)
    return team.project.candidates.get(pk=wait_for(job)["candidate"])


def begin(team, by, size, candidate=None, incumbent=None, seed=1, **choice):
    chosen = {"candidate": candidate, "incumbent": incumbent, "size": size, "seed": seed}
    return start_designed_round(team.lead, team.project, Choice(by, **choice), **chosen)


def label_all(team):
    for agent in (team.a, team.b):
        team.label(agent, true_label)


def drawn(of_round):
    """In the order of the queue."""
    return [int(key) for key in of_round.items.order_by("pk").values_list("ticket__key", flat=True)]


def in_test(gold):
    return {int(key) for key in gold.tickets.filter(split=TEST).values_list("key", flat=True)}


def run_on(team, gold, plan, candidate, incumbent=None, split=TEST):
    version = lock_plan(team.lead, team.project, Plan.from_data(plan), gold.card.card)
    job = request_run(team.lead, gold, version, split, candidate, attached=Attachments(incumbent))
    return team.project.runs.get(number=wait_for(job)["run"])
