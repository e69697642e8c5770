"""`goldgate worker`: a Celery worker when there is a Redis, and otherwise a loop that polls the database."""

import logging
import os
import signal
import sys
import threading
import time

from django.conf import settings
from django.db import connections

from goldgate.logs import log_what_python_would_print
from workspace.errors import Refusal
from workspace.jobs.queue import BEAT_SECONDS
from workspace.jobs.runner import run_turn, run_waiting_jobs, seconds_since_a_job, sweep_and_run
from workspace.jobs.stopping import ask_to_stop, asked_to_stop, cut_short_after_grace

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.1


def work(concurrency: int, parent: int | None) -> None:
    log_what_python_would_print()
    try:
        if settings.REDIS_URL:
            _consume(concurrency)
        else:
            _poll(parent)
    except Exception:  # The command would print its message.
        log.exception("The worker has crashed.")
        raise Refusal("The worker has crashed.") from None


def _consume(concurrency: int) -> None:
    from goldgate.celery import app

    connections.close_all()  # The pool is forked, and must not share one.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Celery's farewell would follow `--json`.
    alone = ["--without-mingle", "--without-gossip", "--without-heartbeat"]
    app.start(["--quiet", "worker", f"--concurrency={concurrency}", *alone])


def _poll(parent: int | None) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, ask_to_stop)
    if parent:
        threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    next_sweep = 0.0
    with cut_short_after_grace():
        while not asked_to_stop() and not (parent and seconds_since_a_job() > settings.REST_SECONDS):
            turn = run_waiting_jobs
            if time.monotonic() >= next_sweep:
                turn, next_sweep = sweep_and_run, time.monotonic() + BEAT_SECONDS
            time.sleep(_POLL_SECONDS if run_turn(turn) else BEAT_SECONDS)


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_POLL_SECONDS)
    ask_to_stop()
