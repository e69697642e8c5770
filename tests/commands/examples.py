"""Small generated files, and a project made of them through the commands."""

import csv
import json
from pathlib import Path

from tests.support.team import CARD


def write_table(path, header, rows):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(), *rows])
    return path


def write_json(path, document):
    Path(path).write_text(json.dumps(document))
    return path


class Example:
    """The project “p”, whose ticket n has the id “n”. `goldgate` runs commands, in or out of this process."""

    def __init__(self, goldgate, folder, card=CARD):
        self.goldgate, self.folder = goldgate, folder
        goldgate.run("project", "create", "p", "--card", write_json(folder / "card.json", card))

    def tickets_file(self, count, kinds=None):
        rows = ((n, f"Ticket {n}: café", kinds[n] if kinds else "plain") for n in range(count))
        return write_table(self.folder / "tickets.csv", "id text kind", rows)

    def freeze(self, labels, kinds=None, dev_share=0):
        self.goldgate.run("import", "tickets", "p", self.tickets_file(len(labels), kinds), "--slice", "kind")
        final = write_table(self.folder / "labels.csv", "id label", enumerate(labels))
        self.goldgate.run("import", "labels", "p", final, "--final", "human")
        return self.goldgate.json("freeze", "p", "v1", "--dev-share", dev_share)

    def evaluation(self, answers, *criteria, **plan):
        """The arguments of the command that judges these answers."""
        plan_file = write_json(self.folder / "plan.json", {"criteria": criteria, **plan})
        predictions = write_table(self.folder / "predictions.csv", "id label", enumerate(answers))
        return "evaluate", "p", "v1", "--plan", plan_file, "--predictions", predictions


def counts(scorecard, name):
    (row,) = (row for row in scorecard["slices"] if row["slice"] == name)
    return row["total"], row["answered"], row["abstained"], row["wrong"]
