"""On the test database, so on both kinds."""

import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
from django.db import connection

from goldgate.backup import restoring, saving
from goldgate.backup.restoring import restore
from goldgate.backup.saving import back_up
from labeling.models import Assignment, Judgment
from tests.support.contents import contents
from tests.support.team import Team
from tests.support.world import World
from workspace.access import OPERATOR
from workspace.actions.accounts import create_token, revoke_token
from workspace.errors import Conflict, Invalid
from workspace.models import AuditEvent

pytestmark = pytest.mark.django_db(transaction=True)


def unseen(stage, percent):
    pass


@pytest.fixture(autouse=True)
def _among_other_connections(monkeypatch):
    """Earlier tests' servers leave some open. Real processes test that a database in use is refused."""
    monkeypatch.setattr(restoring, "_alone", nullcontext)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.zip"


def test_every_row_of_every_model_comes_back_with_the_same_digest(file, tmp_path):
    world = World()
    world.values_for(world.lead)
    Judgment.objects.filter(rater="agent-a").update(seconds=0.1 + 0.2, note='\\N\t"é"\r\n🙂\u2028\\.')
    before, made = contents(), back_up(file, unseen)
    world.client(world.lead)
    world.label(world.a, "outage")
    Team(name="later")

    restore(file, unseen, replace=True)

    assert contents() == before | {"django_session": [], "workspace_worker": []}
    assert back_up(tmp_path / "again.zip", unseen).digest == made.digest
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert world.client(world.lead).get(world.url("gold_set", 1)).status_code == 200


def test_people_work_during_a_backup_which_holds_one_moment(file):
    team = Team()
    team.import_tickets(60)
    team.start_round()

    def judge():
        team.submit(team.a, team.leases(team.a)[0], "billing")
        connection.close()

    judge()
    with ThreadPoolExecutor(1) as pool:
        made = back_up(file, lambda *_: pool.submit(judge).result(30))  # between any two tables

    assert Judgment.objects.count() == 1 + len(made.tables)
    restore(file, unseen, replace=True)
    assert Judgment.objects.count() == AuditEvent.objects.filter(action="judged").count() == 1
    assert Assignment.objects.filter(state="judged").count() == 1


def test_no_id_is_given_twice_after_a_restore(file):
    team = Team()
    team.import_tickets(3)
    create_token(OPERATOR, team.a)
    revoked = team.a.tokens.get().pk
    revoke_token(team.a, revoked)
    back_up(file, unseen)
    team.start_round()
    still_in_a_browser = {lease.id for lease in team.leases(team.a)}

    restore(file, unseen, replace=True)
    team.start_round()
    create_token(OPERATOR, team.a)

    assert team.a.tokens.get().pk == revoked + 1
    offered = {lease.id for lease in team.leases(team.a)}
    assert len(offered) == len(still_in_a_browser) == 3
    assert not offered & still_in_a_browser


def test_data_is_replaced_only_when_that_is_asked_for(file):
    Team()
    back_up(file, unseen)
    Team(name="later")
    before, written = contents(), file.read_bytes()

    with pytest.raises(Conflict, match="--replace"):
        restore(file, unseen)
    with pytest.raises(Conflict, match="already exists"):
        back_up(file, unseen)

    assert (contents(), file.read_bytes()) == (before, written)


def test_a_restore_that_loses_a_row_is_undone(file, monkeypatch):
    Team().import_tickets(3)
    back_up(file, unseen)
    Team(name="later")
    before, load = contents(), restoring.load
    monkeypatch.setattr(restoring, "load", lambda model, rows: load(model, rows[model.__name__ == "Ticket" :]))

    with pytest.raises(Invalid, match="labeling_ticket did not come back"):
        restore(file, unseen, replace=True)

    assert contents() == before


def test_a_backup_that_fails_leaves_no_file(file, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(saving, "write_manifest", full_disk)
    with pytest.raises(OSError, match="No space"):
        back_up(file, unseen)

    assert list(file.parent.iterdir()) == []
    Team()  # The snapshot, which could not write, has ended.
