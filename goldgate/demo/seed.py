"""Filling the demo through the same actions that people use, with something waiting at every step."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import timedelta
from importlib.resources import files
from random import Random

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from evaluation.actions.plans import lock_plan
from evaluation.actions.runs import request_run
from evaluation.plan import Plan
from goldgate.demo.simulation import SimulatedTicket, generate_tickets, simulated_answer, simulated_marks
from labeling.actions.adjudication import Ruling, decide
from labeling.actions.cards import create_project_with_card
from labeling.actions.freezing import request_freeze
from labeling.actions.judgments import Submission, submit_judgment
from labeling.actions.leases import take_assignments
from labeling.actions.rounds import start_round
from labeling.actions.ticket_import import request_ticket_import
from labeling.card import Card
from labeling.files.tickets import ColumnChoice
from labeling.goldset.composition import FreezeOptions
from labeling.queries.disputes import open_disputes
from workspace.actions.projects import add_member
from workspace.jobs.queue import Upload
from workspace.jobs.runner import wait_for
from workspace.models import Project, Role, User

SIGN_INS = ("lead", "agent", "engineer", "viewer")

_QUESTION = "team"
_SLIP_RATES = {"simulated-1": 0.02, "simulated-2": 0.06}
# Each model's rate of errors, and the share of them that it is sure of.
_MODELS = {"Simulated model A": (0.25, 0.6), "Simulated model B": (0.11, 0.25), "Simulated model C": (0.03, 0.05)}


@transaction.atomic
def seed_demo(password: str) -> None:
    if Project.objects.exists():
        return
    rng = Random(7)
    card = Card.read(_example("card.yaml"), "card.yaml")
    lead = User.objects.create(username="lead", is_admin=True)
    project = create_project_with_card(lead, "Shop support", card)
    for name in SIGN_INS[1:]:
        add_member(lead, project, name, Role(name))
    agents = [add_member(lead, project, name, Role.AGENT).user for name in _SLIP_RATES]
    User.objects.filter(username__in=SIGN_INS).update(password=make_password(password))

    tickets = generate_tickets(2500, timezone.localdate() - timedelta(days=60), rng)
    rows = ((t.key, t.subject, t.text, t.created, t.channel) for t in tickets)
    upload = _table("tickets.csv", ("id", "subject", "text", "created", "channel"), rows)
    wait_for(request_ticket_import(lead, project, upload, ColumnChoice(slices=("channel",))))
    issues = {ticket.text: ticket.issues for ticket in tickets}

    start_round(lead, project, size=750, seed=1)
    for agent in agents:
        _label(agent, project, issues, 750, rng)
    for ticket in open_disputes(project).select_related("result"):
        cause = "slip" if len(issues[ticket.text]) > 1 else rng.choice(["slip", "gap", "ambiguous"])
        ruling = Ruling(ticket.result.version, {_QUESTION: issues[ticket.text]}, cause, "A simulated decision.")
        decide(lead, project, ticket.pk, ruling)
    wait_for(request_freeze(lead, project, "v1", FreezeOptions()))
    _evaluate(lead, project, card, tickets, rng)

    start_round(lead, project, size=200, seed=2)
    for agent, count in zip(agents, (150, 100), strict=True):
        _label(agent, project, issues, count, rng)


def _example(name: str) -> bytes:
    return files("goldgate.demo").joinpath(name).read_bytes()


def _table(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Upload:
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return name, io.BytesIO(text.getvalue().encode())


def _label(agent: User, project: Project, issues: dict[str, list[str]], count: int, rng: Random) -> None:
    desk = take_assignments(agent, project)
    for _ in range(count):
        lease = desk.assignments[0]
        marks = simulated_marks(issues[lease.ticket.text], _SLIP_RATES[agent.username], rng)
        _, desk = submit_judgment(agent, lease.id, Submission({_QUESTION: marks}, seconds=rng.uniform(6, 30)))


def _evaluate(lead: User, project: Project, card: Card, tickets: list[SimulatedTicket], rng: Random) -> None:
    gold, plan = (
        project.gold_sets.get(),
        lock_plan(lead, project, Plan.read(_example("plan.yaml"), "plan.yaml"), card),
    )
    question = card.question(_QUESTION)
    for name, skill in _MODELS.items():
        rows = ((t.key, *simulated_answer(question.derive(t.issues), *skill, rng)) for t in tickets)
        wait_for(
            request_run(lead, gold, plan, "test", _table("predictions.csv", ("id", "label", "confidence"), rows), name)
        )
