"""A scored gold set whose labels a test can challenge, with simulated judges."""

from evaluation.actions.challenges import Review, start_challenge
from evaluation.actions.rescoring import request_correction
from tests.support.scored import floor, frozen, predicted
from workspace.jobs.runner import wait_for

B, O, S = "billing", "outage", "security"  # noqa: E741


def scored(team, gold, answers, at_least=0.5):
    return team.evaluate(frozen(team, gold), floor(at_least), predicted(answers))


def challenge(team, run, **review):
    return start_challenge(team.lead, run, Review(**review))


def number(text):
    return int(text.removeprefix("Ticket "))


def judge(team, labels, *people):
    """They give ticket n the nth label."""
    for person in people or (team.a, team.b):
        team.label(person, lambda text: labels[number(text) - 1])


def correct(team, round, name="v2"):
    result = wait_for(request_correction(team.lead, round, name))
    return team.project.gold_sets.get(name=name), result


def drawn(round):
    return {int(key) for key in round.items.values_list("ticket__key", flat=True)}
