"""The files that every page may name. The tickets are generated, and the labels and answers simulated."""

import shutil
from datetime import date
from random import Random

from goldgate.demo.simulation import generate_tickets, simulated_answer
from labeling.card import Card
from tests.commands.examples import write_table
from tests.docs.reading import ROOT


def write_samples(folder):
    for name in ("card.yaml", "plan.yaml"):
        shutil.copy(ROOT / "goldgate" / "demo" / name, folder)
    rng, question = Random(1), Card.read((folder / "card.yaml").read_bytes(), "card.yaml").question("team")
    tickets = generate_tickets(300, date(2025, 1, 1), rng)
    truth = {ticket.key: question.derive(ticket.issues) for ticket in tickets}
    rows = (
        (each.key, each.subject, each.text, each.created, each.channel, f"customer-{n % 40}@example.com")
        for n, each in enumerate(tickets)
    )
    write_table(folder / "tickets.csv", "id subject text created channel requester", rows)
    write_table(folder / "labels.csv", "id label", truth.items())
    for name, error_rate in (("model.csv", 0.03), ("incumbent.csv", 0.1)):
        answers = ((key, *simulated_answer(label, error_rate, 0.05, rng)) for key, label in truth.items())
        write_table(folder / name, "id label confidence", answers)
