"""`goldgate worker`: a Celery worker when there is a Redis, and otherwise a loop that polls the database."""

import os
import signal
import sys
import threading
import time
from contextlib import suppress

from django.conf import settings
from django.db import connections

from workspace.jobs.queue import BEAT_SECONDS
from workspace.jobs.runner import run_turn, run_waiting_jobs, sweep_and_run

_POLL_SECONDS = 0.1
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def work(concurrency: int, parent: int | None) -> None:
    if settings.REDIS_URL:
        from goldgate.celery import app

        connections.close_all()  # The pool is forked, and must not share one.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Celery's farewell would follow the `--json` document.
        alone = ["--without-mingle", "--without-gossip", "--without-heartbeat"]
        app.start(["--quiet", "worker", "--beat", f"--concurrency={concurrency}", "--loglevel=WARNING", *alone])
        return
    with suppress(KeyboardInterrupt):
        for number in _STOP_SIGNALS:
            signal.signal(number, _interrupt_once)
        if parent:
            threading.Thread(target=_end_with, args=[parent], daemon=True).start()
        _poll()


def _interrupt_once(*_: object) -> None:
    """Ctrl-C comes twice, from the terminal and from `serve`. The second must not cut short handing the job back."""
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_POLL_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)


def _poll() -> None:
    next_sweep = 0.0
    while True:
        turn = run_waiting_jobs
        if time.monotonic() >= next_sweep:
            turn, next_sweep = sweep_and_run, time.monotonic() + BEAT_SECONDS
        time.sleep(_POLL_SECONDS if run_turn(turn) else BEAT_SECONDS)
