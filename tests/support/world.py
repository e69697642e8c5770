"""A project with something behind every route."""

import io
from contextlib import contextmanager

from django.db import transaction

from labeling.actions.cards import save_draft
from labeling.actions.ticket_import import choose_columns
from labeling.card import Card
from tests.support.areas import AREAS
from tests.support.team import CARD, Team
from workspace.access import OPERATOR
from workspace.actions.accounts import create_token, invite
from workspace.jobs.files import store_file

PLAN = {"criteria": [{"metric": "accuracy", "at_least": 0.5}]}


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class World(Team):
    """Whatever a labeler must not learn is made from `secret`, which is a label."""

    def __init__(self, secret="security"):
        super().__init__()
        self.secret = secret
        keys = range(1, 31)
        self.import_tickets([{"id": n, "text": f"Ticket {n}", "plan": "gold", "guess": secret} for n in keys])
        columns = {column.name: column.pk for column in self.project.columns.all()}
        choose_columns(self.lead, self.project, [columns["plan"]], [columns["guess"]])

        self.settle(dict.fromkeys(keys[:10], secret))
        self.settle(dict.fromkeys(keys[10:15], secret), final="model")
        self.sign(self.evaluate(self.freeze(), PLAN, [{"id": n, "label": secret} for n in keys]), ships=False)
        save_draft(
            self.lead,
            self.project,
            Card.from_data(CARD | {"task": f"A draft about {secret}."}),
            Card.from_data(CARD).digest(),
        )
        endpoint = {"name": secret, "version": "1", "kind": "json", "url": "https://models.example.com/"}
        self.project.endpoints.create(number=1, parameters={}, concurrency=1, **endpoint)

        for area in AREAS:
            if hasattr(area, "prepare"):
                area.prepare(self)

        self.start_round()
        while leases := self.leases(self.b):
            self.submit(self.b, leases[0], secret, note=f"Surely {secret}.")
        for _ in range(3):
            self.judged = self.leases(self.a)[0]
            self.submit(self.a, self.judged, "billing", note="My own note.")

    def values_for(self, user):
        """Parameters that lead this user to things of their own, where their role has any."""
        labels = self.project.members.filter(user=user, role__in=["agent", "lead"]).exists()
        create_token(OPERATOR, user)
        job = self.project.jobs.create(
            user=user,
            kind="export",
            state="done",
            params={"contents": "inputs"},
            result={"name": "v1", "test": 1, "dev": 1},
            download=store_file("v1.zip", io.BytesIO(b"zip")),
        )
        ticket = self.ticket(1).pk
        own = [area.values(self, user) for area in AREAS if hasattr(area, "values")]
        return {
            **{name: value for values in own for name, value in values.items()},
            "slug": self.project.slug,
            "assignment": self.leases(user if labels else self.a)[0].id,
            "token": user.tokens.last().pk,
            "secret": invite(OPERATOR, self.b),
            "member": self.project.members.get(user=self.b).pk,
            "job": job.pk,
            "file_type": "html",
            "job.number": job.pk,
            "cancel_job.number": job.pk,
            **dict.fromkeys(["ticket", "ticket.number", "make_example.number"], ticket),
        }
