"""Who judges a challenge, what they get, and what is refused."""

import pytest
from django.utils import timezone

from evaluation.actions.challenges import Review, start_challenge
from evaluation.actions.rescoring import request_correction
from labeling.actions import rounds
from labeling.queries.agreement import agreement_report
from labeling.queries.challenges import challenge_report
from labeling.queries.scope import Scope
from tests.access.test_blindness import RANDOM_TOKEN, rewind_ids
from tests.support.challenges import B, O, S, challenge, correct, drawn, judge, scored
from tests.support.scored import floor, predicted
from tests.support.team import Team
from tests.support.world import undone
from workspace.access import OPERATOR
from workspace.errors import Conflict, Forbidden, Invalid
from workspace.models import Role


def test_the_wrong_tickets_go_out_among_controls_that_the_candidate_got_right(team):
    run = scored(team, [B] * 40, [O] * 3 + [""] * 7 + [B] * 30)

    round = challenge(team, run)

    assert round.size == 23
    assert {n for n in drawn(round) if n <= 10} == {1, 2, 3}
    assert set(round.items.filter(objection__isnull=False).values_list("ticket__key", flat=True)) == {"1", "2", "3"}


def test_an_agent_gets_the_same_bytes_whichever_tickets_are_the_challenged_ones(db, monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    monkeypatch.setattr(rounds, "new_seed", lambda: 7)

    def observed(gold, answers):
        with undone():
            rewind_ids()
            team = Team()
            round = challenge(team, scored(team, gold, answers))
            client, seen = team.client(team.a), []
            reply = client.post(team.url("api_assignments"))
            while seen.append(reply.text) or reply.json()["assignments"]:
                address = f"/api/v1/assignments/{reply.json()['assignments'][0]['id']}/judgment/"
                reply = client.post(address, {"answers": {"queue": [B]}}, "application/json")
            seen.append(RANDOM_TOKEN.sub("", client.get(team.url("label")).text))
            return challenge_report(round)["challenged"], seen

    one, other = observed([B] * 8, [O] + [B] * 7), observed([S] * 8, [S] * 3 + [B] * 5)

    assert (one[0], other[0]) == (1, 5)
    assert one[1] == other[1]
    assert all(f"Ticket {n}" in "".join(one[1]) for n in range(1, 9))


def test_those_who_judged_a_ticket_and_leads_are_not_offered_it(team):
    team.import_tickets(4)
    team.start_round()
    judge(team, [B] * 4)
    run = team.evaluate(team.freeze(dev_share=0), floor(0.5), predicted([O, B, B, B]))
    fresh, other_lead = team.add("agent-c"), team.add("lead-2", "lead")

    with pytest.raises(Conflict, match=r"4 of the round's 4 tickets .* Add 1 agent"):
        challenge(team, run)
    assert team.project.rounds.count() == 1

    team.add("agent-d")
    challenge(team, run)
    assert [len(team.leases(each)) for each in (team.a, team.b, team.lead, other_lead, fresh)] == [0, 0, 0, 0, 4]


def test_an_imported_rater_and_a_former_engineer_are_not_fresh(team):
    team.import_tickets(2)
    team.import_labels([{"id": n, "rater": rater, "label": B} for n in (1, 2) for rater in ("Agent-A", "x")])
    run = team.evaluate(team.freeze(dev_share=0), floor(0.5), predicted([O, B]))
    engineer, fresh = team.add("engineer", "engineer"), team.add("agent-c")
    team.project.runs.update(user=engineer)

    challenge(team, run)
    team.project.members.filter(user=engineer).update(role=Role.AGENT)

    assert [len(team.leases(each)) for each in (team.a, engineer, team.b, fresh)] == [0, 0, 2, 2]


def test_a_ticket_is_reviewed_once(team):
    run = scored(team, [B] * 4, [O, B, B, B])
    challenge(team, run, controls=1)
    judge(team, [B] * 4)
    team.add("agent-c"), team.add("agent-d")

    with pytest.raises(Conflict, match="reviewed once"):
        challenge(team, run)
    with pytest.raises(Invalid) as refusal:
        challenge(team, run, tickets=["1", "99"])
    assert [str(each)[:22] for each in refusal.value.problems] == ["“1” has been reviewed,", "“99” is not in the tes"]


@pytest.mark.parametrize(("review", "cause"), [({"overlap": 1}, "at least 2"), ({"controls": 0}, "needs controls")])
def test_a_challenge_needs_two_judges_and_a_control(team, review, cause):
    with pytest.raises(Invalid, match=cause):
        challenge(team, scored(team, [B, B], [O, B]), **review)


def test_only_a_lead_challenges(team):
    with pytest.raises(Forbidden):
        start_challenge(team.add("engineer", "engineer"), scored(team, [B, B], [O, B]), Review())


def test_findings_and_the_new_version_wait_for_disputes_which_go_to_another_lead(team):
    round = challenge(team, scored(team, [B] * 4, [O, O, B, B]))
    other = team.add("lead-2", "lead")
    with pytest.raises(Conflict, match="yet to close on 4 tickets"):
        request_correction(team.lead, round, "v2")

    judge(team, [O, O, S, B], team.a)
    judge(team, [O, B, S, B], team.b)

    assert challenge_report(round)["overturned"] is None
    with pytest.raises(Conflict, match="1 dispute must be decided"):
        request_correction(team.lead, round, "v2")
    with pytest.raises(Forbidden):
        team.decide(2, O)
    team.decide(2, B, lead=other)
    found = challenge_report(round)["overturned"]
    assert [(each["numerator"], each["denominator"]) for each in found.values()] == [(1, 2), (1, 2)]
    correct(team, round)
    with pytest.raises(Conflict, match="already given the gold set “v2”"):
        request_correction(OPERATOR, round, "v3")


def test_a_challenge_counts_in_agreement_only_when_asked_for(team):
    round = challenge(team, scored(team, [B] * 4, [O, B, B, B]))
    judge(team, [O, B, B, B])

    counted = [agreement_report(team.project, scope) for scope in (Scope(), Scope(round=round.number))]

    assert [each["questions"]["queue"]["tickets"] for each in counted] == [0, 4]


def test_the_page_challenges_all_or_the_ticked_and_never_nothing(team):
    scored(team, [B] * 8, [O] * 3 + [B] * 5)
    client, address = team.client(team.lead), team.url("new_challenge", 1)
    form = {"among": "sample", "controls": 1, "overlap": 2}

    assert "Tick the tickets" in client.post(address, form).text
    client.post(address, form | {"ticket": ["2"]})
    client.post(address, form | {"all": ""})

    assert [{n for n in drawn(each) if n <= 3} for each in team.project.rounds.order_by("number")] == [{2}, {1, 3}]
