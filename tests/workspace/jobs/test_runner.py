import pytest
from django.db import OperationalError

from goldgate.logs import JsonLines
from workspace.errors import Forbidden, Invalid, Refusal
from workspace.jobs.queue import a_worker_is_alive
from workspace.jobs.runner import run_turn, run_waiting_jobs, sweep_and_run, wait_for
from workspace.models import FilePart, Job, StoredFile


@pytest.fixture(autouse=True)
def _logging_as_goldgate_does(caplog):
    caplog.handler.setFormatter(JsonLines())


def crash(claim):
    raise ValueError(claim.upload()[0].decode())


def interrupt(claim):
    raise KeyboardInterrupt


def test_a_job_asked_for_with_no_worker_is_done_once_one_starts(team, ask):
    job = ask()
    assert (a_worker_is_alive(), team.project.tickets.count(), FilePart.objects.count()) == (False, 0, 1)

    sweep_and_run()

    job.refresh_from_db()
    assert (a_worker_is_alive(), team.project.tickets.count(), job.state) == (True, 3, "done")
    assert (StoredFile.objects.count(), FilePart.objects.count()) == (0, 0)


def test_a_refusal_is_not_retried_and_reaches_whoever_waits(team):
    with pytest.raises(Invalid) as refused:
        team.import_tickets([{"id": "1", "text": "Fine"}, {"id": "", "text": "No id"}])
    assert [problem.row for problem in refused.value.problems] == [3]
    assert (Job.objects.get().tries, StoredFile.objects.get().name) == (1, "problems.csv")


def test_a_crash_is_retried(team, ask, meanwhile):
    meanwhile(lambda claim: claim.job.tries < 3 and crash(claim))
    assert wait_for(ask())["imported"] == team.project.tickets.count() == 3


def test_a_job_that_always_crashes_fails_visibly_and_logs_no_ticket_text(team, ask, meanwhile, caplog):
    meanwhile(crash)
    with pytest.raises(Refusal, match=r"tried 3 times.*ValueError") as refused:
        wait_for(ask())
    assert (team.project.tickets.count(), StoredFile.objects.count()) == (0, 0)
    assert caplog.text.count("raised ValueError") == 3
    assert "IBAN" not in caplog.text + refused.value.message


@pytest.mark.django_db(transaction=True)
def test_a_worker_outlasts_a_database_error_and_logs_no_ticket_text(caplog):
    def turn():
        raise OperationalError("Failing row contains (My IBAN ends in 1)")

    assert run_turn(turn) is False
    assert "OperationalError" in caplog.text
    assert "IBAN" not in caplog.text


def test_a_stopped_worker_hands_its_job_back_however_often(ask, meanwhile):
    ask()
    meanwhile(interrupt)
    for _ in range(4):
        with pytest.raises(KeyboardInterrupt):
            run_waiting_jobs()
        assert Job.objects.get().state == "queued"


def test_an_interrupted_command_leaves_no_job_to_run_later(team, ask, meanwhile):
    meanwhile(interrupt)
    with pytest.raises(KeyboardInterrupt):
        wait_for(ask())
    assert (Job.objects.get().state, team.project.tickets.count(), StoredFile.objects.count()) == ("failed", 0, 0)


def test_a_job_does_not_finish_for_someone_who_has_lost_the_role(team, ask):
    job = ask()
    team.add("second-lead", "lead")
    team.add("lead", "viewer")
    with pytest.raises(Forbidden):
        wait_for(job)
    assert team.project.tickets.count() == 0
