"""Running jobs: in a Celery task, in the embedded worker, or in a command that found no worker."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.utils.module_loading import import_string

from workspace.errors import Refusal
from workspace.jobs.claim import Claim, ClaimLost
from workspace.jobs.files import delete_file
from workspace.jobs.queue import (
    BEAT_SECONDS,
    JOB_SILENCE,
    UNFINISHED,
    a_worker_is_alive,
    announce_worker,
    fail,
    hand_back,
    retry_or_fail,
    sweep,
    waiting_behind,
)
from workspace.jobs.stopping import asked_to_stop
from workspace.models import Job
from workspace.outages import outage

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 3
_POLL_SECONDS = 0.05

_last_job_at: float | None = None


def run_waiting_jobs() -> None:
    global _last_job_at
    waiting = Job.objects.filter(state=Job.State.QUEUED).exclude(project__jobs__state=Job.State.RUNNING)
    while not asked_to_stop() and (job := waiting.order_by("gave_way", "pk").first()):
        run_job(job)
        _last_job_at = time.monotonic()


def seconds_since_a_job() -> float:
    """Zero until this worker has run one."""
    return 0 if _last_job_at is None else time.monotonic() - _last_job_at


def sweep_and_run() -> None:
    """A worker's periodic turn, which makes up for any wake-up that was lost."""
    announce_worker()
    sweep()
    run_waiting_jobs()


def run_turn(turn: Callable[[], None]) -> bool:
    """A worker's turn, which like a request begins by dropping a dead connection. False if the database is down."""
    try:
        close_old_connections()
        turn()
    except Error as error:
        log.warning("%s Trying again.", outage(error) or "The database refused a statement.", exc_info=True)
        return False
    return True


def run_job(job: Job) -> None:
    claim = Claim.take(job)
    if claim is None:
        return
    facts = {"facts": {"job": job.pk, "kind": job.kind, "try": job.tries}}
    log.info("Began a job.", extra=facts)
    try:
        with _every(BEAT_SECONDS, claim.hold):
            import_string(settings.JOB_BODIES[job.kind])(claim)
    except ClaimLost:
        log.warning("The job was taken over by another worker.", extra=facts)
    except Refusal as refusal:
        fail(claim.held, refusal)
        log.info("Refused a job.", extra=facts)
    except KeyboardInterrupt:  # The worker is being stopped, so the next one need not wait for its silence.
        hand_back(claim.held)
        log.info("Handed a job back.", extra=facts)
        raise
    except Exception as error:
        log.exception("The job raised %s.", type(error).__name__, extra=facts)
        cause = outage(error)
        _release(claim, cause.message[:-1] if cause else f"It ended in {type(error).__name__} (see the worker's log)")
    else:
        delete_file(job.upload_id)
        log.info("Ended a job.", extra=facts)


def _release(claim: Claim, cause: str) -> None:
    """Waits out a short outage, so that the job need not wait to be found silent."""
    deadline = time.monotonic() + JOB_SILENCE.total_seconds()
    while True:
        try:
            if connection.connection and not connection.is_usable():
                connection.close()
            return retry_or_fail(claim.held, cause)
        except Error:
            if time.monotonic() > deadline or asked_to_stop():
                raise
            time.sleep(0.5)


def wait_for(job: Job, show: Callable[[Job], None] | None = None) -> dict[str, Any]:
    """The job's result, or its refusal raised. Runs the job here if no worker takes it."""
    step_in_at = time.monotonic() + (_PATIENCE_SECONDS if settings.REDIS_URL and a_worker_is_alive() else 0)
    stored = Job.objects.filter(pk=job.pk)
    try:
        with _every(0.2, lambda: show(stored.get()) if show else None):
            while not (job := stored.get()).ended:
                if time.monotonic() >= step_in_at:
                    sweep()
                    if job.state == Job.State.QUEUED:
                        # With no worker, nobody else would run the jobs to which this one gave way.
                        run_job((waiting_behind(job).first() if job.gave_way else None) or job)
                if not stored.get().ended:
                    time.sleep(_POLL_SECONDS)
    except KeyboardInterrupt:
        fail(stored.filter(state__in=UNFINISHED), Refusal("The job was interrupted, and nothing has changed."))
        raise
    if job.state == Job.State.FAILED:
        raise Refusal.from_json(job.result)
    return dict(job.result)


@contextmanager
def _every(seconds: float, call: Callable[[], object]) -> Iterator[None]:
    """Repeats a call on another thread, which has its own connection, while the block runs."""
    if connection.in_atomic_block:  # Another connection cannot see the job, and on SQLite would wait for this one.
        yield
        return
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(seconds):
            with suppress(Error, ClaimLost):  # The block meets the same trouble itself.
                connection.close_if_unusable_or_obsolete()
                call()
        connection.close()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
