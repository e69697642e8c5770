"""Sets up the projects and people of a fault run, in one process. Prints each person's token."""

import json

from benchmarks.inputs import LABELS
from goldgate.startup import start_django

LABELED, JUDGED = "labeled", "judged"  # Agents label in the first project, and candidates are judged in the second.
AGENTS = [f"agent-{number}" for number in range(6)]


def set_up() -> dict[str, str]:
    start_django()
    from labeling.actions.cards import create_project_with_card
    from labeling.card import Card
    from workspace.access import OPERATOR
    from workspace.actions.accounts import create_token
    from workspace.actions.projects import add_member
    from workspace.models import Role

    card = Card.from_data({"task": "Route tickets.", "questions": [{"key": "queue", "labels": LABELS}]})
    labeled, judged = (create_project_with_card(OPERATOR, name, card) for name in (LABELED, JUDGED))
    members = [add_member(OPERATOR, project, "lead", Role.LEAD) for project in (labeled, judged)]
    members += [add_member(OPERATOR, labeled, name, Role.AGENT) for name in AGENTS]
    return {user.username: create_token(OPERATOR, user) for user in {member.user for member in members}}


if __name__ == "__main__":
    print(json.dumps(set_up()))
