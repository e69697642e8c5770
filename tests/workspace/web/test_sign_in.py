from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from workspace.actions import accounts
from workspace.models import SignInTry

PASSWORD = "correct horse battery"


def signs_in(username, password):
    return Client().post("/sign-in/", {"username": username, "password": password}).status_code == 302


def guess(times):
    assert not any(signs_in(name, "wrong") for name in ["agent-a", "AGENT-A"] * (times // 2))


@pytest.fixture(autouse=True)
def _with_passwords(team):
    for user in (team.a, team.b):
        accounts.accept_invitation(accounts.invite(team.lead, user), PASSWORD)


def test_ten_wrong_passwords_shut_one_name_out_for_a_quarter_of_an_hour():
    guess(10)

    assert not signs_in("agent-a", PASSWORD)
    assert signs_in("agent-b", PASSWORD)
    SignInTry.objects.update(at=F("at") - timedelta(minutes=16))
    assert signs_in("agent-a", PASSWORD)


def test_signing_in_starts_the_count_again():
    for _ in range(2):
        guess(8)
        assert signs_in("agent-a", PASSWORD)


def test_a_password_link_ends_the_wait(team):
    guess(12)

    accounts.accept_invitation(accounts.invite(team.lead, team.a), "another long password")

    assert signs_in("agent-a", "another long password")


def test_guesses_at_the_current_password_are_counted_too(team):
    team.a.refresh_from_db()
    client = team.client(team.a)
    new = {"password": "another long password", "again": "another long password"}
    for _ in range(10):
        assert "not right" in client.post("/account/", {"current": "wrong", **new}).text

    assert "Too many wrong passwords" in client.post("/account/", {"current": PASSWORD, **new}).text
