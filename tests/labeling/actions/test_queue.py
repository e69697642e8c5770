from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from labeling.actions.judgments import skip_assignment
from labeling.actions.leases import take_assignments
from labeling.actions.rounds import close_round, set_round_paused
from labeling.models import Assignment, Judgment
from labeling.queries.rounds import round_progress
from workspace.actions.projects import deactivate_member
from workspace.errors import Conflict, Forbidden, NotFound


def leave(user):
    """Lets the person's leases run out."""
    held = Assignment.objects.filter(user=user, expires_at__isnull=False)
    held.update(expires_at=timezone.now() - timedelta(seconds=1))


def work(team, user):
    return take_assignments(user, team.project).work


def at_once(people, task):
    start = Barrier(len(people))

    def run(person):
        start.wait()
        try:
            return task(person)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(people)) as pool:
        return list(pool.map(run, people))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("tickets", "overlap"), [(1, 2), (40, 3)])
def test_eight_people_at_once_give_exactly_the_overlap(team, tickets, overlap):
    team.import_tickets(tickets)
    team.start_round(overlap=overlap)

    at_once([team.add(f"agent-{n}") for n in range(8)], lambda person: team.label(person, "billing"))

    pairs = list(Judgment.objects.values_list("item__ticket__key", "rater"))
    assert len(set(pairs)) == len(pairs)
    assert Counter(key for key, _ in pairs) == {str(n): overlap for n in range(1, tickets + 1)}
    assert team.project.results.filter(status="agreed").count() == tickets


@pytest.mark.django_db(transaction=True)
def test_one_answer_sent_many_times_at_once_is_stored_once(team):
    team.import_tickets(1)
    team.start_round()
    (lease,) = team.leases(team.a)

    replies = at_once([team.a] * 6, lambda person: team.submit(person, lease, "outage")[0])

    assert replies == [{"queue": "outage"}] * 6
    assert not Judgment.objects.get().revisions.exists()


def test_a_held_ticket_passes_on_and_the_late_answer_is_refused(team):
    late, waiting = team.b, team.add("agent-c")
    team.import_tickets(1)
    team.start_round()
    team.label(team.a, "billing")
    (lost,) = team.leases(late)
    assert work(team, waiting) == "held"

    leave(late)
    team.label(waiting, "billing")

    with pytest.raises(Conflict, match="went to someone else"):
        team.submit(late, lost, "outage")
    assert sorted(Judgment.objects.values_list("rater", flat=True)) == ["agent-a", "agent-c"]
    assert work(team, late) == "finished"


def test_a_late_answer_counts_while_nobody_has_taken_the_ticket_over(team):
    team.import_tickets(1)
    team.start_round()
    (lease,) = team.leases(team.a)
    leave(team.a)
    team.label(team.b, "billing")

    team.submit(team.a, lease, "billing")

    assert team.ticket(1).result.status == "agreed"


def test_someone_who_lost_a_ticket_gets_it_back_when_its_next_holder_leaves(team):
    third = team.add("agent-c")
    team.import_tickets(1)
    team.start_round()
    team.label(team.a, "billing")
    team.leases(team.b)
    leave(team.b)
    team.leases(third)
    leave(third)

    assert list(team.label(team.b, "billing")) == ["Ticket 1"]
    assert team.ticket(1).result.status == "agreed"


def test_asking_again_gives_the_same_few_leases(team):
    team.import_tickets(30)
    team.start_round()

    first = team.leases(team.a)

    assert 1 < len(first) < 10
    assert team.leases(team.a) == first


def test_a_skipped_ticket_goes_to_someone_else_and_never_comes_back(team):
    third = team.add("agent-c")
    team.import_tickets(1)
    team.start_round()
    (lease,) = team.leases(team.a)

    assert skip_assignment(team.a, lease.id).assignments == []
    team.label(team.b, "billing")
    assert work(team, team.a) == "finished"
    team.label(third, "billing")

    assert team.ticket(1).result.status == "agreed"
    with pytest.raises(Conflict, match="skipped"):
        team.submit(team.a, lease, "billing")


@pytest.mark.parametrize("skip_first", [True, False])
def test_a_skip_in_a_team_of_two_makes_a_dispute_and_strands_nothing(team, skip_first):
    team.import_tickets(1)
    team.start_round()
    steps = [lambda: skip_assignment(team.a, team.leases(team.a)[0].id), lambda: team.label(team.b, "billing")]

    for step in steps if skip_first else reversed(steps):
        step()

    assert team.ticket(1).result.status == "alone"


def test_a_leaver_releases_their_leases_and_keeps_their_judgments(team):
    third = team.add("agent-c")
    team.import_tickets(3)
    team.start_round()
    team.label(team.a, "billing")
    team.submit(team.b, team.leases(team.b)[0], "billing")

    deactivate_member(team.lead, team.project, "agent-b")

    assert len(team.label(third, "billing")) == 2
    assert Counter(Judgment.objects.values_list("rater", flat=True)) == {"agent-a": 3, "agent-b": 1, "agent-c": 2}
    with pytest.raises(NotFound):
        team.leases(team.b)


def test_a_round_warns_when_too_few_people_remain(team):
    team.import_tickets(4)
    team.start_round()
    team.submit(team.b, team.leases(team.b)[0], "billing", seconds=36)
    assert round_progress(team.project)[0].short_of_people == 0

    deactivate_member(team.lead, team.project, "agent-b")

    (progress,) = round_progress(team.project)
    assert (progress.short_of_people, progress.judgments_left) == (3, 7)
    assert progress.hours_left == pytest.approx(0.07)


def test_a_paused_round_hands_out_nothing_and_resumes_behind_a_later_one(team):
    team.import_tickets(20)
    team.start_round(size=12)
    team.leases(team.a)
    set_round_paused(team.lead, team.project, 1, True)
    assert work(team, team.a) == "paused"

    team.start_round(size=3)
    assert len(team.label(team.a, "billing")) == 3
    set_round_paused(team.lead, team.project, 1, False)

    assert len(team.label(team.a, "billing")) == 12


def test_closing_a_round_disputes_the_half_done_and_frees_the_rest(team):
    team.import_tickets(8)
    team.start_round()
    judged, held = team.leases(team.a)[:2]
    team.submit(team.a, judged, "billing")

    close_round(team.lead, team.project, 1)

    assert list(team.project.results.values_list("ticket__text", "status")) == [(judged.ticket.text, "alone")]
    with pytest.raises(Conflict, match="closed"):
        team.submit(team.a, held, "billing")
    assert work(team, team.b) == "finished"
    assert team.start_round().size == 7


def test_only_labelers_get_tickets_and_only_their_own(team):
    team.import_tickets(1)
    team.start_round()
    (lease,) = team.leases(team.a)

    with pytest.raises(Forbidden):
        team.leases(team.add("engineer", "engineer"))
    with pytest.raises(NotFound):
        team.submit(team.b, lease, "billing")
