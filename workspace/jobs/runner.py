"""Running jobs: in a Celery task, in the embedded worker, or in a command that found no worker."""

import logging
import threading
import time
import traceback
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
    UNFINISHED,
    a_worker_is_alive,
    announce_worker,
    fail,
    retry_or_fail,
    sweep,
    waiting_behind,
)
from workspace.models import Job

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 3
_POLL_SECONDS = 0.05


def run_waiting_jobs() -> None:
    waiting = Job.objects.filter(state=Job.State.QUEUED).exclude(project__jobs__state=Job.State.RUNNING)
    while job := waiting.order_by("gave_way", "pk").first():
        run_job(job)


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
    except Error as error:  # Logged by its type, since the errors before it can quote a ticket.
        log.warning("The database cannot be used (%s). Trying again.", type(error).__name__)
        return False
    return True


def run_job(job: Job) -> None:
    claim = Claim.take(job)
    if claim is None:
        return
    try:
        with _every(BEAT_SECONDS, claim.hold):
            import_string(settings.JOB_BODIES[job.kind])(claim)
    except ClaimLost:
        log.warning("Job %s was taken over by another worker.", job.pk)
    except Refusal as refusal:
        fail(claim.held, refusal)
    except KeyboardInterrupt:  # The worker is being stopped, so the next one need not wait for its silence.
        retry_or_fail(claim.held, "Its worker was stopped")
        raise
    except Exception as error:
        # An exception's message can quote a ticket, so the log gets only its type and place.
        place = "".join(traceback.format_tb(error.__traceback__))
        log.error("Job %s raised %s:\n%s", job.pk, type(error).__name__, place)
        if not connection.is_usable():
            connection.close()
        retry_or_fail(claim.held, f"It ended in {type(error).__name__} (see the worker's log)")
    else:
        delete_file(job.upload_id)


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
                call()
            connection.close_if_unusable_or_obsolete()
        connection.close()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
