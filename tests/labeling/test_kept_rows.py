"""The agreement and disputes pages keep rows between visits, and must never show an old figure."""

import random

import pytest

from labeling.actions.adjudication import ask_for_another_judgment, draw_audit
from labeling.actions.cards import publish_card
from labeling.actions.judgments import skip_assignment
from labeling.actions.rounds import close_round
from labeling.card import Card
from labeling.queries import agreement, kept_rows
from labeling.queries.dispute_summary import summarize_disputes
from labeling.queries.disputes import conflicting_twins, open_disputes
from labeling.queries.judged import load_judged
from labeling.queries.scope import POOLED, Pair, Scope
from tests.support.team import CARD
from tests.support.world import undone
from workspace.errors import Refusal

LABELS = ["billing", "outage", "security"]


def figures(team):
    judged = load_judged(team.project, Scope(POOLED))
    question = judged.card.questions[0]
    ratings = judged.ratings(question)
    return (
        agreement.summarize(ratings),
        agreement.compare_issues(judged, question),
        agreement.by_slice(team.project, judged, ratings),
        agreement.over_time(team.project, judged, ratings),
        summarize_disputes(team.project, team.lead),
    )


def figures_read_afresh(team):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kept_rows, "_memory", lambda *_: kept_rows._Memory())
        return figures(team)


def counts(team):
    report = agreement.agreement_report(team.project, Scope())["questions"]["queue"]
    return report["agreed"], report["disputed"], summarize_disputes(team.project, team.lead).waiting


def test_after_any_write_the_kept_figures_are_those_of_a_fresh_reading(team):
    rng, project, given = random.Random(3), team.project, []
    team.import_tickets([{"id": n, "text": f"Ticket {n}", "plan": n % 3} for n in range(40)], slices=("plan",))
    team.start_round(size=30)
    people = [team.a, team.b, team.lead, team.add("second", "lead")]

    def marks():
        return rng.sample(LABELS, rng.choice([1, 1, 2]))

    def judge():
        user = rng.choice(people)
        given.append((user, team.leases(user)[0]))
        team.submit(*given[-1], marks())

    def skip():
        user = rng.choice(people)
        skip_assignment(user, team.leases(user)[0].id)

    def dispute():
        return rng.choice(open_disputes(project).order_by("pk"))

    def ask():
        ticket = dispute()
        ask_for_another_judgment(team.lead, project, ticket.pk, ticket.result.version)

    often = [judge] * 6 + [skip, ask, lambda: team.submit(*rng.choice(given), marks())]
    often.append(lambda: team.decide(dispute().key, "billing", note="Because."))
    reordered = CARD | {"questions": [CARD["questions"][0] | {"precedence": LABELS}]}
    rare = {
        45: lambda: draw_audit(team.lead, project, 1),
        50: lambda: team.add("second", "viewer"),
        55: lambda: close_round(team.lead, project, 1),
        56: lambda: publish_card(team.lead, project, Card.from_data(reordered)),
    }
    for step in range(58):
        try:
            rare.get(step, rng.choice(often))()
        except (Refusal, IndexError):  # There was nothing to do it to.
            continue
        if step in rare or rng.random() < 0.5:
            assert figures(team) == figures_read_afresh(team), step
    done = set(project.events.values_list("action", flat=True))
    assert done >= {*kept_rows._ON_AN_ASSIGNMENT, *kept_rows._ON_A_TICKET, "closed a round", "published the card"}


def test_a_judgment_has_only_its_own_ticket_read_again(team, monkeypatch):
    team.import_tickets(21)
    team.import_labels([{"id": n, "rater": rater, "label": "billing"} for n in range(1, 21) for rater in "xy"])
    team.start_round()
    team.label(team.a, "billing")
    assert counts(team) == (20, 0, 0)
    read, replaced = [], kept_rows._replaced
    monkeypatch.setattr(kept_rows, "_replaced", lambda *given: read.append(len(given[2])) or replaced(*given))

    (lease,) = team.label(team.b, "outage").values()

    assert counts(team) == (20, 1, 1)
    assert read == [2, 1, 0, 2]
    assert summarize_disputes(team.project, team.lead).by_pair[0][::3] == (Pair("queue", "billing", "outage"), 1)
    team.submit(team.b, lease, "billing")
    assert counts(team) == (21, 0, 0)


@pytest.mark.parametrize("most_events", [2, 5_000])
def test_a_database_that_went_back_in_time_or_far_ahead_is_read_afresh(team, monkeypatch, most_events):
    monkeypatch.setattr(kept_rows, "_MOST_EVENTS", most_events)
    team.import_tickets(3)
    team.start_round()
    team.label(team.a, "billing")
    assert counts(team) == (0, 0, 0)
    with undone():
        team.label(team.b, "outage")
        assert counts(team) == (0, 3, 3)

    team.label(team.b, "billing")

    assert counts(team) == (3, 0, 0)


def test_deciding_one_of_two_identical_tickets_is_a_conflict_at_once(team):
    def conflicts():
        return summarize_disputes(team.project, team.lead).identical, conflicting_twins(team.project).count()

    team.import_tickets([{"id": n, "text": f"Ticket {n // 2}"} for n in range(5)])
    team.settle(dict.fromkeys(range(5), "billing"))
    assert conflicts() == (0, 0)
    team.decide(0, "outage", note="Because.")
    assert conflicts() == (1, 1)
    team.decide(0, "billing", note="Because.", identical=True)
    assert conflicts() == (0, 0)
