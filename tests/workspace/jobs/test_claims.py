import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from labeling.models import Ticket
from tests.support.servers import wait_until
from tests.support.team import Team
from workspace.errors import Refusal
from workspace.jobs import runner
from workspace.jobs.claim import Claim, ClaimLost
from workspace.jobs.queue import fail, retry_or_fail, sweep
from workspace.jobs.runner import run_job, run_waiting_jobs
from workspace.models import AuditEvent, Job


def fresh(job):
    return Job.objects.get(pk=job.pk)


def fall_silent(job):
    Job.objects.filter(pk=job.pk).update(heartbeat_at=timezone.now() - timedelta(minutes=5))


@pytest.mark.django_db(transaction=True)
def test_of_workers_that_race_for_a_projects_jobs_exactly_one_wins(ask):
    jobs = [fresh(job) for job in (ask(), ask()) for _ in range(3)]
    start = threading.Barrier(len(jobs))

    def race(job):
        start.wait()
        try:
            return Claim.take(job) is not None
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        assert sum(pool.map(race, jobs)) == 1
    assert sorted(Job.objects.values_list("state", "tries")) == [("queued", 0), ("running", 1)]


def test_a_running_job_holds_up_its_own_project_and_no_other(ask):
    running, behind, elsewhere = ask(), ask(), ask(Team(name="other"))
    Claim.take(running)
    run_waiting_jobs()
    assert [fresh(job).state for job in (running, behind, elsewhere)] == ["running", "queued", "done"]


def test_a_worker_with_an_outdated_copy_of_the_job_cannot_claim_it(ask):
    job = ask()
    outdated = fresh(job)
    retry_or_fail(Claim.take(job).held, "It broke")
    assert Claim.take(outdated) is None
    assert Claim.take(fresh(job)) is not None


def test_only_the_holder_can_finish_or_fail_a_job(ask):
    job = ask()
    first = Claim.take(job)
    fall_silent(job)
    sweep()
    second = Claim.take(fresh(job))

    with pytest.raises(ClaimLost):
        first.finish("imported tickets", {"by": "first"})
    fail(first.held, Refusal("Too late."))
    second.finish("imported tickets", {"by": "second"})

    assert (fresh(job).state, fresh(job).result) == ("done", {"by": "second"})


def test_a_lost_claim_shows_nothing_and_the_retry_imports_exactly_once(team, ask, meanwhile):
    job = ask()
    meanwhile(lambda claim: claim.job.tries == 1 and (fall_silent(job), sweep()))

    run_job(job)
    assert (Ticket.with_staged.count(), team.project.tickets.count(), fresh(job).state) == (3, 0, "queued")

    run_waiting_jobs()
    assert (Ticket.with_staged.count(), team.project.tickets.count(), fresh(job).result["imported"]) == (3, 3, 3)
    assert AuditEvent.objects.filter(action="imported tickets").count() == 1


@pytest.mark.django_db(transaction=True)
def test_the_heartbeat_keeps_a_job_whose_body_reports_nothing(ask, meanwhile, monkeypatch):
    def work_in_silence(claim):
        fall_silent(job)
        wait_until(lambda: fresh(job).heartbeat_at > job.created_at, seconds=20)
        sweep()

    monkeypatch.setattr(runner, "BEAT_SECONDS", 0.02)
    meanwhile(work_in_silence)
    job = ask()
    run_waiting_jobs()
    assert (fresh(job).state, fresh(job).tries) == ("done", 1)


def test_a_job_that_kills_every_worker_is_given_up_after_three_tries(ask):
    job, states = ask(), []
    while Claim.take(fresh(job)) and len(states) < 9:
        fall_silent(job)
        sweep()
        states.append(fresh(job).state)
    assert states == ["queued", "queued", "failed"]
    assert fresh(job).upload is None
