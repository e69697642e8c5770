from datetime import timedelta

import pytest
from django.utils import timezone

from workspace.errors import Conflict, Refusal
from workspace.jobs.cancelling import cancel_job
from workspace.jobs.claim import Claim
from workspace.jobs.queue import MAX_TRIES, retry_or_fail, sweep
from workspace.jobs.runner import run_waiting_jobs, wait_for
from workspace.models import Job, StoredFile


def test_a_waiting_job_is_cancelled_from_its_page_and_never_runs(team, ask):
    job, client = ask(), team.client(team.lead)
    assert team.url("cancel_job", job.pk) in client.get(team.url("job", job.pk)).text
    page = client.post(team.url("cancel_job", job.pk), follow=True).text
    run_waiting_jobs()
    assert "The job was cancelled." in page
    assert (team.project.tickets.count(), StoredFile.objects.count()) == (0, 0)


def test_a_job_cancelled_just_before_its_last_transaction_changes_nothing(team, ask, meanwhile):
    meanwhile(lambda claim: cancel_job(team.lead, claim.job))
    with pytest.raises(Refusal, match="cancelled"):
        wait_for(ask())
    assert team.project.tickets.count() == 0


def test_a_cancelled_job_whose_worker_died_is_not_tried_again(team, ask):
    cancel_job(team.lead, Claim.take(ask()).job)
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=1))
    sweep()
    assert Job.objects.get().state == "failed"


def test_a_finished_job_cannot_be_cancelled(team, ask):
    wait_for(job := ask())
    with pytest.raises(Conflict):
        cancel_job(team.lead, job)
    assert team.project.tickets.count() == 3


def test_nobody_cancels_another_persons_job(team, ask):
    job = ask()
    assert team.client(team.add("eve", "engineer")).post(team.url("cancel_job", job.pk)).status_code == 404
    assert wait_for(job)["imported"] == 3


def test_giving_way_is_not_a_failed_try(ask):
    ask()
    for _ in range(MAX_TRIES):
        Claim.take(Job.objects.get()).give_way()
    retry_or_fail(Claim.take(Job.objects.get()).held, "It crashed")
    assert Job.objects.get().state == "queued"
