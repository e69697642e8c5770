"""Seeded random walks through a team's work. The rules are checked against the walk's own record after each step."""

import random
from collections import defaultdict
from contextlib import suppress
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from labeling.actions.adjudication import Ruling, Selection, ask_for_another_judgment, decide, open_docket
from labeling.actions.judgments import Submission, skip_assignment, submit_judgment
from labeling.actions.leases import take_assignments
from labeling.actions.rounds import Population, close_round, set_round_paused
from labeling.actions.ticket_list import show_tickets
from labeling.models import Assignment, Item, Judgment, Revision
from labeling.queries.rounds import round_progress
from labeling.queue import LEASE, PREFETCH
from tests.support.team import Team, answers
from workspace.actions.projects import deactivate_member
from workspace.errors import Conflict, Forbidden, NotFound

TICKETS, STEPS = 24, 120
PRECEDENCE = ("security", "outage", "billing")
MARKS = (["billing"],) * 4 + (["outage"], ["billing", "outage"], ["billing", "security"])
WEIGHTS = {
    **{"take": 8, "submit": 24, "correct": 4, "skip": 3, "wait": 2, "leave": 1, "join": 3},
    **{"start": 6, "pause": 4, "resume": 3, "close": 0.5, "look": 1, "adjudicate": 6, "rule": 8},
}


def strongest(marks):
    return min(marks, key=PRECEDENCE.index)


class Walk:
    """People act on what they were last shown, however stale, so any step may be refused."""

    def __init__(self, seed):
        self.random, self.team = random.Random(seed), Team()
        team, self.project = self.team, self.team.project
        team.import_tickets([{"id": n, "text": f"Ticket {n}", "tier": f"hidden-{n % 2}"} for n in range(TICKETS)])
        self.leads = [team.lead, team.add("lead-2", "lead")]
        self.agents = [team.a, team.b, team.add("agent-c"), team.add("agent-d")]
        self.offered = []  # (person, lease)
        self.judged = {}  # by (username, text): the last acknowledged (person, lease, marks, unsure)
        self.revisions = 0
        self.skipped = set()  # assignments
        self.barred = set()  # (username, text) that was shown with more than a labeler sees
        self.seen = set()  # texts whose result someone has seen
        self.cases = []  # (lead, case)
        self.decided = {}  # by text
        self.extra = set()  # (text, version of its result) for which another judgment was asked
        self.start()
        self.start()

    def step(self):
        name = self.random.choices(list(WEIGHTS), list(WEIGHTS.values()))[0]
        with suppress(Conflict, Forbidden, NotFound):
            getattr(self, name)()

    def receive(self, person, desk):
        assert "hidden" not in repr(desk)
        for lease in desk.assignments:
            assert lease.id not in self.skipped
            assert (person.username, lease.ticket.text) not in self.barred | self.judged.keys()
        if len(desk.assignments) < PREFETCH:
            assert {(person.username, text) for text in self.free_for(person)} <= self.barred
        self.offered += [(person, lease) for lease in desk.assignments if (person, lease) not in self.offered]
        return desk

    def free_for(self, person):
        free = Item.objects.filter(free__gt=0, round__paused=False).exclude(assignments__user=person)
        if self.project.members.get(user=person).role != "agent":
            free = free.filter(round__agents_only=False)
        return free.values_list("ticket__text", flat=True)

    def take(self, person=None):
        person = person or self.random.choice(self.agents + self.leads)
        return self.receive(person, take_assignments(person, self.project))

    def any_offer(self):
        if not self.offered:
            raise NotFound("Nothing is on anyone's screen.")
        return self.offered.pop(self.random.randrange(len(self.offered)))

    def submit(self, offer=None):
        person, lease = offer or self.any_offer()
        marks, unsure = self.random.choice(MARKS), self.random.random() < 0.1
        submission = Submission(answers(marks), unsure)
        labels, desk = submit_judgment(person, lease.id, submission)
        assert labels == {"queue": strongest(marks)}
        key, answer = (person.username, lease.ticket.text), (person, lease, marks, unsure)
        if key not in self.judged:
            assert key not in self.barred
        elif self.judged[key] != answer:
            assert lease.ticket.text not in self.seen
            self.revisions += 1
        self.judged[key] = answer
        self.receive(person, desk)
        if self.random.random() < 0.2:
            assert submit_judgment(person, lease.id, submission)[0] == labels

    def correct(self):
        if self.judged:
            self.submit(self.random.choice(list(self.judged.values()))[:2])

    def skip(self):
        person, lease = self.any_offer()
        desk = skip_assignment(person, lease.id)
        self.skipped.add(lease.id)
        self.receive(person, desk)

    def wait(self, time=None):
        time = time or self.random.choice([LEASE / 2, LEASE]) + timedelta(seconds=30)
        Assignment.objects.filter(expires_at__isnull=False).update(expires_at=F("expires_at") - time)

    def leave(self):
        deactivate_member(self.team.lead, self.project, self.random.choice(self.agents).username)

    def join(self):
        self.team.add(
            self.random.choice(self.agents).username, self.random.choice(["agent", "agent", "lead", "viewer"])
        )

    def start(self):
        hidden = self.random.random() < 0.2
        new = self.team.start_round(
            size=self.random.randint(1, 3),
            overlap=self.random.choice([1, 2, 2, 2, 3]),
            agents_only=self.random.random() < 0.4,
            population=Population(column="tier", value="hidden-0") if hidden else None,
        )
        if hidden:
            self.barred |= {("lead", text) for text in new.items.values_list("ticket__text", flat=True)}

    def any_round(self):
        return self.random.randint(1, self.project.rounds.count())

    def pause(self):
        set_round_paused(self.team.lead, self.project, self.any_round(), True)

    def resume(self):
        set_round_paused(self.team.lead, self.project, self.any_round(), False)

    def close(self):
        close_round(self.team.lead, self.project, self.any_round())

    def show(self, lead, text):
        self.barred.add((lead.username, text))
        self.seen.add(text)

    def look(self):
        lead, ticket = self.random.choice(self.leads), self.team.ticket(self.random.randrange(TICKETS))
        (row,) = show_tickets(lead, self.project, [ticket.pk])
        assert row.settled or not (row.columns or row.labels)
        if row.closed:
            assert not ticket.items.filter(open=True).exists()
            self.show(lead, row.text)

    def adjudicate(self):
        lead = self.random.choice(self.leads)
        for case in open_docket(lead, self.project, Selection()).cases:
            assert not any(word in repr(case) for word in ("hidden", "agent-", "lead-2"))
            assert not Item.objects.filter(ticket=case.id, open=True).exists()
            self.show(lead, case.ticket.text)
            self.cases.append((lead, case))

    def rule(self):
        if not self.cases:
            return
        lead, case = self.cases.pop(self.random.randrange(len(self.cases)))
        text = case.ticket.text
        if self.random.random() < 0.4:
            ask_for_another_judgment(lead, self.project, case.id, case.version)
            self.extra.add((text, case.version))
        else:
            label = self.random.choice(PRECEDENCE)
            decide(lead, self.project, case.id, Ruling(case.version, answers(label), "slip", "A note."))
            assert self.decided.setdefault(text, (lead, label)) == (lead, label)

    def check(self):
        stored = Judgment.objects.values_list("rater", "item__ticket__text", "issues", "unsure")
        assert sorted((rater, text, issues["queue"], unsure) for rater, text, issues, unsure in stored) == sorted(
            (*key, marks, unsure) for key, (_, _, marks, unsure) in self.judged.items()
        )
        assert Revision.objects.count() == self.revisions
        votes = defaultdict(list)
        for (_, text), (_, _, marks, unsure) in self.judged.items():
            votes[text].append((strongest(marks), unsure))
        fields = ("ticket__text", "round__overlap", "open", "ticket__result__status", "ticket__result__labels")
        items = Item.objects.exclude(open=False, closed_at=None)
        for text, overlap, is_open, status, labels in items.values_list(*fields):
            wanted = overlap + sum(asked == text for asked, _ in self.extra)
            assert len(votes[text]) <= wanted - is_open
            if text in self.decided:
                assert (status, labels) == ("adjudicated", {"queue": self.decided[text][1]})
            elif not is_open:
                self.check_result(votes[text], status, labels)

    def check_result(self, votes, status, labels):
        given = {label for label, _ in votes}
        if len(votes) > 1 and len(given) == 1 and not any(unsure for _, unsure in votes):
            assert (status, labels) == ("agreed", {"queue": given.pop()})
        else:
            assert status in ("differ", "unsure", "alone")

    def finish(self):
        """Those who remain work in turn until they are offered nothing."""
        for each in self.project.rounds.all():
            set_round_paused(self.team.lead, self.project, each.number, False)
        for member in self.project.members.filter(active=True, role__in=["agent", "lead"]).order_by("pk"):
            self.work_off(member.user)

    def work_off(self, person):
        self.wait(2 * LEASE)
        while leases := self.take(person).assignments:
            self.submit((person, leases[0]))


@pytest.mark.parametrize("seed", range(6))
def test_the_rules_hold_whatever_people_do_and_no_ticket_is_stranded(db, seed):
    walk = Walk(seed)
    for _ in range(STEPS):
        walk.step()
        walk.check()

    walk.finish()
    walk.check()
    for each in round_progress(walk.project):
        assert each.short_of_people == each.open

    for number in range(3):
        walk.work_off(walk.team.add(f"newcomer-{number}"))
    walk.check()
    assert not Item.objects.filter(open=True).exists()
    assert not Assignment.objects.filter(expires_at__gt=timezone.now()).exists()
