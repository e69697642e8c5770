import pytest
from django.test import Client

from tests.support.audiences import ANYONE
from tests.support.routes import AUDIENCE, BODIES, address, routes
from tests.support.team import Team
from tests.support.world import World, undone
from workspace.models import User


def person(world, who):
    if who == "outsider":
        return Team(name="other").add("lead-elsewhere", "lead")
    if who == "administrator":
        return User.objects.create(username="admin", is_admin=True)
    return world.add("somebody", "viewer" if who == "signed out" else who)


def turned_away(reply):
    return reply.status_code in (401, 403, 404, 405) or "/sign-in/?next=" in reply.get("Location", "")


@pytest.mark.django_db
@pytest.mark.parametrize("who", sorted(ANYONE))
def test_each_person_reaches_the_routes_of_their_role_and_no_others(who):
    world = World()
    user = person(world, who)
    values = world.values_for(user)
    reached = set()

    for name in routes():
        for method in ("get", "post"):
            with undone():
                send = getattr(Client() if who == "signed out" else world.client(user), method)
                path = address(name, values)
                if not turned_away(
                    send(path, BODIES.get(name, {}), "application/json") if method == "post" else send(path)
                ):
                    reached.add(name)

    assert reached == {name for name, audience in AUDIENCE.items() if who in audience}


def test_a_write_from_another_site_is_refused(team):
    client = Client(enforce_csrf_checks=True)
    client.force_login(team.lead)

    assert client.post(team.url("members"), {"username": "intruder", "role": "lead"}).status_code == 403
    assert client.post(team.url("api_assignments")).status_code == 403


def test_pages_forbid_foreign_scripts_and_are_not_cached(team):
    headers = team.client(team.lead).get(team.url("tickets")).headers

    assert headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert headers["Cache-Control"] == "no-store"


def test_an_unknown_host_is_told_which_setting_to_change(client):
    reply = client.get("/sign-in/", headers={"Host": "labels.example.com"})

    assert reply.status_code == 400
    assert "GOLDGATE_URL" in reply.text
