"""The Celery app of the team stack. Its tasks carry no data: they only look for work in the database."""

import signal
from collections.abc import Callable
from typing import Any

from celery import bootsteps, signals
from celery.worker import state

from workspace.jobs import queue, runner, stopping

_SWEEP_TASK = "goldgate.sweep"
_SILENT_BEATS = 2

app = queue.celery_app()
app.conf.update(
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_channel_error_retry=True,  # A Redis that is full or read-only would end the worker.
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,  # A job does not need Redis once it runs.
)


class Sweeps(bootsteps.StartStopStep):  # type: ignore[misc]
    """The worker's own timer asks for sweeps. Celery's embedded beat is a process that nothing would restart."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    timer: Any = None

    def start(self, consumer: Any) -> None:
        self.accepted, self.silent_beats = -1, 0
        self.beat()
        self.timer = consumer.timer.call_repeatedly(queue.BEAT_SECONDS, self.beat)

    def stop(self, consumer: Any) -> None:
        if self.timer:
            self.timer.cancel()

    shutdown = stop

    def beat(self) -> None:
        """If Redis dies during an acknowledgement, Celery waits for it for ever and takes no other task."""
        idle = state.all_total_count[0] == self.accepted and not state.active_requests
        self.accepted, self.silent_beats = state.all_total_count[0], self.silent_beats + 1 if idle else 0
        if self.silent_beats > _SILENT_BEATS:
            raise ConnectionError("No sweep arrives.")  # Celery answers this by connecting afresh.
        queue.send_task(_SWEEP_TASK, expires=queue.BEAT_SECONDS)


def _take_turn(turn: Callable[[], None]) -> None:
    # systemd signals every process. This one must hand its job back first, which the main process will ask for.
    usual = signal.signal(signal.SIGTERM, lambda *_: None)
    try:
        with stopping.cut_short_after_grace():
            runner.run_turn(turn)
    finally:
        signal.signal(signal.SIGTERM, usual)


def _wake() -> None:
    _take_turn(runner.run_waiting_jobs)


def _sweep() -> None:
    _take_turn(runner.sweep_and_run)


def _keep_the_log(**_: object) -> None:
    """With a listener here, Celery adds no handlers of its own, which would print errors' messages."""


app.task(name=queue.WAKE_TASK)(_wake)
app.task(name=_SWEEP_TASK)(_sweep)
app.steps["consumer"].add(Sweeps)
signals.setup_logging.connect(_keep_the_log)
signals.worker_shutting_down.connect(stopping.ask_to_stop)
