"""How the files beside this one were made. All tickets, people and labels are simulated.

It runs in a checkout of commit e954b96, the first version, once on each database, with this folder as its argument.
The files stand for what users have, so they are never made again with a later version.
"""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

from goldgate.startup import start_django

start_django()

from django.db import connection  # noqa: E402

from evaluation.actions.endpoints import Registration, register_endpoint  # noqa: E402
from labeling.actions.cards import publish_card  # noqa: E402
from labeling.actions.exporting import export_to_folder  # noqa: E402
from labeling.card import Card  # noqa: E402
from labeling.goldset.folder import Contents  # noqa: E402
from tests.support.servers import program  # noqa: E402
from tests.support.team import CARD, Team  # noqa: E402
from workspace.access import OPERATOR  # noqa: E402
from workspace.actions.accounts import create_token  # noqa: E402

folder, labels = Path(sys.argv[1]), ["billing", "outage", "security"]
question = CARD["questions"][0]
card = CARD | {
    "questions": [question | {"labels": [each | {"examples": ["Simulated"]} for each in question["labels"]]}]
}
team = Team(card)
team.add("engineer", "engineer")
team.add("viewer", "viewer")


def truth(text):
    return labels[int(str(text).split()[-1]) % 3]


def tickets(numbers):
    rows = [
        {
            "id": n,
            "subject": f"Não consigo 无法登录 🙂 {n}",
            "text": f'Simulated "ticket"\n=\\N\t{n}',
            "created": f"2024-03-{1 + n % 28:02} 14:05",
            "channel": ["chat", "mail"][n % 2],
            "requester": f"customer-{n % 7}@example.com",
        }
        for n in numbers
    ]
    team.import_tickets(rows, slices=("channel",))


# Tickets 1 to 24 are labeled twice. The agents differ on 8, 16 and 24, and one of them corrects a slip on 5.
tickets(range(1, 25))
team.start_round()
judged = team.label(team.a, lambda text: "billing" if text.endswith("\t5") else truth(text))
team.submit(team.a, next(lease for text, lease in judged.items() if text.endswith("\t5")), truth(5), note="A slip.")
team.label(team.b, lambda text: truth(int(text.split()[-1]) + 1) if int(text.split()[-1]) % 8 == 0 else truth(text))
for n in (8, 16, 24):
    team.decide(n, truth(n), note="A simulated decision.")
# 25 to 40 have final labels.
tickets(range(25, 41))
team.settle({n: truth(n) for n in range(25, 41)})
gold = team.freeze()

rules = {"kind": "rules", "rules": [{"label": "outage", "keywords": ["4"]}], "default": "billing"}
plan = {"criteria": [{"metric": "accuracy", "at_least": 0.6}], "baselines": [rules]}
answers = [{"id": n, "label": truth(n + (n % 10 == 0)), "confidence": 0.5 + n / 100} for n in range(1, 41)]
runs = [team.evaluate(gold, plan, answers, split) for split in ("dev", "test")]
record = team.sign(runs[1], reason="A simulated decision.")
endpoint = Registration(name="model", version="1", kind="json", url="http://127.0.0.1:9/")
register_endpoint(OPERATOR, team.project, endpoint)

# Under a second card, 41 to 44 are in an open round with one judgment and three leases. Rules labeled 45 and 46.
publish_card(OPERATOR, team.project, Card.from_data(card | {"task": "Route each new ticket."}))
tickets(range(41, 45))
team.start_round()
newcomer = team.add("agent-c")
lease = team.leases(newcomer)[0]
team.submit(newcomer, lease, truth(lease.ticket.text))
tickets(range(45, 47))
team.settle({n: truth(n) for n in (45, 46)}, final="rule")

if connection.vendor == "sqlite":
    export_to_folder(OPERATOR, gold, Contents.FULL, folder / "export")
facts = {
    "token": create_token(OPERATOR, newcomer),
    "digest": gold.digest,
    "record": record.digest,
    "plan": plan,
    "scorecard": {key: runs[1].scorecard[key] for key in ("verdict", "criteria", "slices")},
}
(folder / f"{connection.vendor}.json").write_text(json.dumps(facts, indent=1) + "\n")
if connection.vendor == "sqlite":
    connection.cursor().execute("VACUUM")
    connection.close()
    data = Path(connection.settings_dict["NAME"]).read_bytes()
else:
    dump = [program("pg_dump"), "--inserts", "--no-owner", os.environ["DATABASE_URL"]]
    lines = subprocess.run(dump, check=True, capture_output=True).stdout.splitlines(keepends=True)
    # Left out: commands of psql, and settings that older servers do not know.
    data = b"".join(line for line in lines if not line.startswith((b"\\restrict", b"\\unrestrict", b"SET ")))
(folder / f"{connection.vendor}.gz").write_bytes(gzip.compress(data, mtime=0))
