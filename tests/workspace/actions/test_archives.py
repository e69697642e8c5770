import pytest
from django.apps import apps

from labeling.actions.freezing import request_freeze
from labeling.actions.ticket_import import request_ticket_import
from labeling.files.tickets import ColumnChoice
from labeling.goldset.composition import FreezeOptions
from tests.support.contents import contents
from tests.support.routes import BODIES, address, routes
from tests.support.team import Team, table
from tests.support.world import World, undone
from workspace.access import OPERATOR, find_project
from workspace.actions import archives
from workspace.actions.accounts import create_token
from workspace.actions.archives import delete_project, deleted_projects, destroy_project, restore_project
from workspace.errors import Conflict, Forbidden, Invalid, NotFound
from workspace.jobs.claim import Claim
from workspace.jobs.runner import run_job, run_waiting_jobs
from workspace.models import AuditEvent, Project

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("role", ["agent", "engineer", "viewer"])
def test_only_a_lead_deletes_restores_or_destroys(team, role):
    other, elsewhere = team.add("somebody", role), Team(name="other").add("lead-elsewhere", "lead")
    with pytest.raises(Forbidden):
        delete_project(other, team.project, "routing")
    delete_project(team.lead, team.project, "routing")

    for user in (other, elsewhere):
        assert not deleted_projects(user)
        with pytest.raises(NotFound):
            restore_project(user, team.project)
        with pytest.raises(NotFound):
            destroy_project(user, team.project, "routing")
    assert list(deleted_projects(team.lead)) == [team.project]


def test_the_name_must_be_typed_and_only_a_deleted_project_can_be_destroyed(team):
    with pytest.raises(Invalid):
        delete_project(team.lead, team.project, "other")
    with pytest.raises(NotFound):
        destroy_project(team.lead, team.project, "routing")
    delete_project(team.lead, team.project, " Routing ")
    with pytest.raises(Invalid):
        destroy_project(team.lead, team.project, "")
    assert restore_project(team.lead, team.project).cards.count() == 1


def test_no_route_reaches_a_deleted_project_by_session_or_by_token():
    world = World()
    values = world.values_for(world.lead)
    client, bearer = world.client(world.lead), {"Authorization": f"Bearer {create_token(OPERATOR, world.lead)}"}
    delete_project(world.lead, world.project, "routing")
    reached, naming = set(), set()

    for name, parameters in routes().items():
        path = address(name, values)
        for headers in ({}, bearer) if path.startswith("/api/") else ({},):
            for method in ("GET", "POST") if {"slug", "assignment"} & set(parameters) else ("GET",):
                with undone():
                    send = {"GET": client.get, "POST": client.post}[method]
                    reply = send(path, BODIES.get(name, {}), content_type="application/json", headers=headers)
                if {"slug", "assignment"} & set(parameters):
                    reached |= {name} if reply.status_code not in (404, 405) else set()
                elif reply.status_code == 200 and name.startswith("api") and b'"routing"' in reply.getvalue():
                    naming.add(name)

    assert reached == naming == set()


def test_a_restored_project_is_as_it_was():
    world = World()
    before = contents()

    delete_project(world.lead, world.project, "routing")
    restore_project(world.lead, world.project)

    assert {name for name, rows in contents().items() if rows != before[name]} == {"workspace_auditevent"}
    assert world.client(world.lead).get(world.url("tickets")).status_code == 200
    assert world.leases(world.a)


def test_its_name_is_free_and_it_can_come_back_under_another(team):
    team.import_tickets(3)
    delete_project(team.lead, team.project, "routing")
    Team()

    with pytest.raises(Conflict, match="already exists"):
        restore_project(team.lead, team.project)
    restore_project(team.lead, team.project, "Old routing")

    assert [find_project(name).tickets.count() for name in ("routing", "old-routing")] == [0, 3]


def test_a_waiting_job_never_runs_and_its_upload_goes(team):
    job = request_ticket_import(team.lead, team.project, table([{"id": 1, "text": "One"}]), ColumnChoice())

    delete_project(team.lead, team.project, "routing")
    restore_project(team.lead, team.project)
    run_waiting_jobs()

    job.refresh_from_db()
    assert (job.state, job.upload, team.project.tickets.count()) == ("failed", None, 0)
    assert "project was deleted" in job.result["error"]["message"]


def test_a_running_job_cannot_finish(team, monkeypatch):
    team.import_tickets(3)
    team.settle({1: "billing", 2: "outage", 3: "billing"})
    job, finishing = request_freeze(OPERATOR, team.project, "v1", FreezeOptions()), Claim.finishing

    def deleted_at_the_last_moment(claim, roles):
        delete_project(team.lead, team.project, "routing")
        with pytest.raises(Conflict, match="winding down"):
            destroy_project(team.lead, team.project, "routing")
        return finishing(claim, roles)

    monkeypatch.setattr(Claim, "finishing", deleted_at_the_last_moment)
    run_job(job)

    job.refresh_from_db()
    assert (job.state, team.project.gold_sets.count()) == ("failed", 0)


def test_an_erasure_under_way_is_not_cancelled_by_a_deletion(team):
    team.project.jobs.create(kind="erase", params={})
    with pytest.raises(Conflict, match="being erased"):
        delete_project(team.lead, team.project, "routing")


def test_destroying_leaves_nothing_of_the_project_and_all_of_another():
    other = Team(name="other")
    other.import_tickets(4)
    other.start_round()
    other.label(other.a, "billing")
    before = contents()
    world = World()
    world.values_for(world.lead)

    delete_project(world.lead, world.project, "routing")
    for each in deleted_projects(world.lead):
        destroy_project(world.lead, each, each.name)

    of_accounts = {apps.get_model("workspace", name)._meta.db_table for name in ("User", "Token", "Invitation")}
    changed = {name for name, rows in contents().items() if rows != before[name]}
    assert changed - of_accounts - {"django_session", "workspace_worker"} == {"workspace_auditevent"}
    assert AuditEvent.objects.filter(action="destroyed a project").earliest("pk").details == {"name": "routing"}
    assert list(Project.with_deleted.all()) == [other.project]


def test_a_destruction_that_was_cut_short_can_only_be_finished(team, monkeypatch):
    delete_project(team.lead, team.project, "routing")
    with monkeypatch.context() as patch:
        patch.setattr(archives, "remove_contents", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            destroy_project(team.lead, team.project, "routing")

    with pytest.raises(Conflict, match="partly destroyed"):
        restore_project(team.lead, team.project)
    destroy_project(team.lead, team.project, "routing")

    assert not Project.with_deleted.exists()
