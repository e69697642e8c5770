"""`goldgate worker`: a Celery worker when there is a Redis, and otherwise a loop that polls the database."""

import logging
import os
import signal
import time
from contextlib import suppress

from django.conf import settings
from django.db import DatabaseError, close_old_connections, connections

from workspace.jobs.queue import BEAT_SECONDS
from workspace.jobs.runner import run_waiting_jobs, sweep_and_run

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.1


def work(concurrency: int, until_parent_ends: bool) -> None:
    if settings.REDIS_URL:
        from goldgate.celery import app

        connections.close_all()
        options = [
            "--beat",
            f"--concurrency={concurrency}",
            "--loglevel=WARNING",
            "--without-mingle",
            "--without-gossip",
        ]
        app.start(["--quiet", "worker", *options])
    else:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            _poll(os.getppid() if until_parent_ends else None)


def _poll(parent: int | None) -> None:
    next_sweep = 0.0
    while parent in (None, os.getppid()):
        try:
            if time.monotonic() < next_sweep:
                run_waiting_jobs()
            else:
                next_sweep = time.monotonic() + BEAT_SECONDS
                sweep_and_run()
        except DatabaseError as error:
            log.warning("The database cannot be used (%s). Trying again.", type(error).__name__)
            close_old_connections()
            time.sleep(BEAT_SECONDS)
        time.sleep(_POLL_SECONDS)
