"""What must stay the same while people and the card change. The cases that need servers are in `stacks`."""

import copy
import re

import pytest

from labeling.actions.cards import publish_card
from labeling.card import Card
from labeling.models import Judgment
from labeling.queries.agreement import agreement_facts
from tests.support.team import CARD
from tests.support.world import PLAN
from workspace.access import OPERATOR
from workspace.actions.accounts import create_token
from workspace.actions.projects import deactivate_member


@pytest.fixture
def judged(team):
    """Eight tickets with two judgments each, of which one pair differed, frozen and scored."""
    team.import_tickets(8)
    team.start_round()
    team.label(team.a, lambda text: "billing" if text < "Ticket 5" else "outage")
    team.label(team.b, lambda text: "billing" if text < "Ticket 6" else "outage")
    team.decide(5, "outage")
    team.evaluate(team.freeze(dev_share=0), PLAN, [{"id": n, "label": "outage"} for n in range(1, 9)])
    return team


def standing(team):
    scorecard = team.client(team.lead).get(team.url("scorecard", 1)).text
    return {
        "judgments": list(Judgment.objects.order_by("pk").values()),
        "agreement": agreement_facts(team.project),
        "digests": list(team.project.gold_sets.values_list("digest")),
        "scorecard": re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", scorecard),
    }


def rescored(team):
    """A run checks the gold set's digest, and the same numbers are the same run."""
    return team.evaluate(team.project.gold_sets.get(), PLAN, [{"id": n, "label": "outage"} for n in range(1, 9)]).number


def test_when_an_agent_leaves_their_leases_and_token_go_and_their_work_stays(judged):
    judged.import_tickets(9)
    judged.start_round()
    assert [len(judged.leases(agent)) for agent in (judged.a, judged.b, judged.lead)] == [1, 1, 0]
    before, token = standing(judged), {"Authorization": f"Bearer {create_token(OPERATOR, judged.a)}"}

    deactivate_member(judged.lead, judged.project, "agent-a")

    assert [lease.ticket.text for lease in judged.leases(judged.lead)] == ["Ticket 9"]
    assert judged.client(judged.b).post(judged.url("api_assignments"), headers=token).status_code == 401
    assert standing(judged) == before
    assert (len(before["judgments"]), rescored(judged)) == (16, 1)


def test_renaming_a_label_after_a_freeze_changes_no_judgment_digest_or_scorecard(judged):
    before, renamed = standing(judged), copy.deepcopy(CARD)
    renamed["questions"][0]["labels"][1]["name"] = "Downtime"

    publish_card(judged.lead, judged.project, Card.from_data(renamed))

    assert standing(judged) == before
    assert ("Outage" in before["scorecard"], rescored(judged)) == (True, 1)
