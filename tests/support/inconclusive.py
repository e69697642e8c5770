"""A run that more tickets could settle. Ticket n is about an outage when n is a multiple of 4, else about billing."""

from tests.support.scored import floor


def truth(number):
    return "billing" if int(number) % 4 else "outage"


def by_text(text):
    return truth(text.split()[-1])


def answers(numbers, wrong=(1,)):
    return [{"id": n, "label": "security" if n in wrong else truth(n)} for n in numbers]


def inconclusive(team, labeled=78, unlabeled=20, plan=None, wrong=(1,), **options):
    """By default 77 of 78 are right, against a floor of 0.97."""
    team.import_tickets(labeled + unlabeled)
    team.settle({n: truth(n) for n in range(1, labeled + 1)})
    gold = team.freeze(**{"dev_share": 0} | options)
    return team.evaluate(gold, plan or floor(0.97), answers(range(1, labeled + 1), wrong))


def label_all(team):
    for agent in (team.a, team.b):
        team.label(agent, by_text)
