"""A project with people in it, driven through the actions."""

import csv
import io

from django.test import Client
from django.urls import reverse

from evaluation.actions.attachments import Attachments
from evaluation.actions.decisions import sign_record
from evaluation.actions.plans import lock_plan
from evaluation.actions.runs import request_run
from evaluation.plan import Plan
from evaluation.queries.decisions import draft_of
from labeling.actions.adjudication import Ruling, decide
from labeling.actions.cards import create_project_with_card
from labeling.actions.freezing import request_freeze
from labeling.actions.judgments import Submission, submit_judgment
from labeling.actions.label_import import request_label_import
from labeling.actions.leases import take_assignments
from labeling.actions.rounds import start_round
from labeling.actions.ticket_import import request_ticket_import
from labeling.card import Card
from labeling.files.tickets import ColumnChoice
from labeling.goldset.composition import FreezeOptions
from labeling.queries.disputes import case_version, twins_of
from workspace.access import OPERATOR
from workspace.actions.projects import add_member
from workspace.jobs.runner import wait_for
from workspace.models import Role

CARD = {
    "task": "Route each ticket.",
    "questions": [
        {
            "key": "queue",
            "precedence": ["security", "outage", "billing"],
            "labels": [
                {"key": "billing", "name": "Billing", "definition": "About money."},
                {"key": "outage", "name": "Outage", "definition": "The service is down."},
                {"key": "security", "name": "Security", "definition": "An account was taken."},
            ],
        }
    ],
    "out_of_scope": {"max_characters": 500, "reasons": ["Spam", "Empty"]},
}
URGENCY = {"key": "urgency", "labels": ["low", "high"]}
TWO_QUESTIONS = CARD | {"questions": [*CARD["questions"], URGENCY]}


def table(rows, name="file.csv"):
    """An upload of these rows, each a dictionary."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return name, io.BytesIO(text.getvalue().encode())


def answers(marks):
    """One label, a list of issues, or issues by question."""
    return marks if isinstance(marks, dict) else {"queue": [marks] if isinstance(marks, str) else marks}


class Team:
    """`lead`, and the agents `a` and `b`. Ticket n has the id “n” and the text “Ticket n”."""

    def __init__(self, card=CARD, name="routing"):
        self.project = create_project_with_card(OPERATOR, name, Card.from_data(card))
        self.lead, self.a, self.b = self.add("lead", "lead"), self.add("agent-a"), self.add("agent-b")

    def add(self, username, role="agent"):
        return add_member(OPERATOR, self.project, username, Role(role)).user

    def client(self, user):
        client = Client()
        client.force_login(user)
        return client

    def url(self, page, *arguments):
        return reverse(page, args=[self.project.slug, *arguments])

    def ticket(self, key):
        return self.project.tickets.get(key=str(key))

    def import_tickets(self, rows, **choice):
        if isinstance(rows, int):
            rows = [{"id": n, "text": f"Ticket {n}"} for n in range(1, rows + 1)]
        return wait_for(request_ticket_import(self.lead, self.project, table(rows), ColumnChoice(**choice)))

    def import_labels(self, rows, final=""):
        return wait_for(request_label_import(self.lead, self.project, table(rows), final))

    def settle(self, labels, final="human"):
        """Final labels, by ticket id."""
        return self.import_labels([{"id": key, "label": label} for key, label in labels.items()], final)

    def start_round(self, **options):
        return start_round(self.lead, self.project, **{"seed": 1} | options)

    def leases(self, user):
        return take_assignments(user, self.project).assignments

    def submit(self, user, lease, marks, **rest):
        return submit_judgment(user, lease.id, Submission(answers(marks), **rest))

    def label(self, user, marks):
        """Labels all that they are offered. `marks` is an answer, or a function from the text to one."""
        judged = {}
        while leases := self.leases(user):
            text = leases[0].ticket.text
            self.submit(user, leases[0], marks(text) if callable(marks) else marks)
            judged[text] = leases[0]
        return judged

    def decide(self, key, marks, cause="slip", lead=None, **rest):
        ticket = self.ticket(key)
        version = case_version(twins_of(ticket) if rest.get("identical") else [ticket])
        ruling = Ruling(version, answers(marks), cause, **rest)
        return decide(lead or self.lead, self.project, ticket.pk, ruling)

    def freeze(self, name="v1", **options):
        wait_for(request_freeze(self.lead, self.project, name, FreezeOptions(**options)))
        return self.project.gold_sets.get(name=name)

    def evaluate(self, gold, plan, rows, split="test", **attached):
        version = lock_plan(self.lead, self.project, Plan.from_data(plan), gold.card.card)
        files = Attachments(**{kind: table(each, f"{kind}.csv") for kind, each in attached.items()})
        result = wait_for(request_run(self.lead, gold, version, split, table(rows), attached=files))
        return self.project.runs.get(number=result["run"])

    def sign(self, run, ships=True, reason=""):
        return sign_record(self.lead, run, ships=ships, reason=reason, seal=draft_of(run).seal)
