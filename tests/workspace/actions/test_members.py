from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from tests.support.team import Team
from workspace.access import OPERATOR
from workspace.actions import accounts
from workspace.actions.projects import add_member, create_project, deactivate_member, join_as_lead
from workspace.errors import Conflict, Forbidden, Invalid, NotFound
from workspace.models import Invitation, Role, Token

PASSWORD = "correct horse battery"


def status_with(team, token):
    return Client().get(team.url("api_card"), headers={"Authorization": f"Bearer {token}"}).status_code


def test_the_first_account_link_works_once_and_makes_an_administrator(db):
    secret = accounts.invite_first_account()

    user = accounts.accept_invitation(secret, PASSWORD, " First ")

    assert (user.username, user.is_admin) == ("first", True)
    assert accounts.invite_first_account() is None
    with pytest.raises(NotFound):
        accounts.accept_invitation(secret, PASSWORD, "second")


def test_a_weak_password_is_refused_and_the_link_still_works(team):
    secret = accounts.invite(team.lead, team.a)

    with pytest.raises(Invalid, match="too common"):
        accounts.accept_invitation(secret, "password123")
    accounts.accept_invitation(secret, PASSWORD)

    assert Client().login(username="Agent-A", password=PASSWORD)


def test_a_link_dies_when_it_is_replaced_or_old(team):
    replaced, latest = accounts.invite(team.lead, team.a), accounts.invite(team.lead, team.a)
    assert accounts.find_invitation(latest).user == team.a
    with pytest.raises(NotFound):
        accounts.find_invitation(replaced)

    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    with pytest.raises(NotFound):
        accounts.find_invitation(latest)


def test_a_lead_gets_no_link_that_opens_another_project(team):
    earlier = accounts.invite(team.lead, team.a)

    add_member(OPERATOR, create_project(OPERATOR, "other"), "agent-a", Role.LEAD)

    with pytest.raises(Forbidden, match="outside your projects"):
        accounts.invite(team.lead, team.a)
    with pytest.raises(NotFound):
        accounts.find_invitation(earlier)


def test_a_leaver_can_use_neither_session_nor_token_even_after_coming_back(team):
    token, client = accounts.create_token(OPERATOR, team.a), team.client(team.a)
    assert status_with(team, token) == 200
    assert token not in repr(list(Token.objects.values()))

    deactivate_member(team.lead, team.project, "agent-a")

    assert client.get("/").status_code == 302
    team.add("agent-a")
    assert status_with(team, token) == 401


def test_leaving_one_project_leaves_the_others(team):
    other, token = Team(name="other"), accounts.create_token(OPERATOR, team.a)

    deactivate_member(team.lead, team.project, "agent-a")

    assert (status_with(team, token), status_with(other, token)) == (404, 200)


def test_a_project_keeps_a_lead(team):
    with pytest.raises(Conflict, match="only lead"):
        team.add("lead", "viewer")
    with pytest.raises(Conflict, match="only lead"):
        deactivate_member(team.lead, team.project, "lead")


def test_an_administrator_sees_a_project_only_after_joining_it_on_the_record(team):
    admin = accounts.accept_invitation(accounts.invite_first_account(), PASSWORD, "admin")
    assert team.client(admin).get(team.url("tickets")).status_code == 404
    with pytest.raises(NotFound):
        join_as_lead(team.a, team.project)

    join_as_lead(admin, team.project)

    assert "Joined as administrator" in team.client(admin).get(team.url("audit_trail")).text


@pytest.mark.parametrize(("name", "error"), [("Routing", Conflict), ("!!!", Invalid), ("x" * 81, Invalid)])
def test_a_project_needs_a_name_of_its_own(team, name, error):
    with pytest.raises(error):
        create_project(team.lead, name)


def test_agents_create_no_projects_and_add_no_members(team):
    with pytest.raises(Forbidden):
        create_project(team.a, "mine")
    with pytest.raises(Forbidden):
        add_member(team.a, team.project, "agent-a", Role.LEAD)


def test_the_audit_trail_holds_no_text_label_or_note(team):
    team.import_tickets([{"id": 1, "text": "needle"}])
    team.start_round()
    team.submit(team.a, team.leases(team.a)[0], "security", note="needle")
    team.label(team.b, "billing")
    team.decide(1, "security", note="needle")
    team.freeze()

    trail = repr(list(team.project.events.values()))

    assert all(action in trail for action in ("imported tickets", "judged", "decided a ticket", "froze a gold set"))
    assert "needle" not in trail
    assert "security" not in trail
