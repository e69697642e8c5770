"""The Celery app of the team stack. Its tasks carry no data: they only look for work in the database."""

from celery import platforms, signals

from workspace.jobs import queue, runner

_SWEEP_TASK = "goldgate.sweep"

app = queue.celery_app()
app.conf.update(
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    # Every worker runs its own beat. Sweeps are harmless twice, and there is no schedule file to share.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        "sweep": {"task": _SWEEP_TASK, "schedule": queue.BEAT_SECONDS, "options": {"expires": queue.BEAT_SECONDS}}
    },
)


def _wake() -> None:
    runner.run_turn(runner.run_waiting_jobs)


def _sweep() -> None:
    runner.run_turn(runner.sweep_and_run)


def _end_with_the_worker(**_: object) -> None:
    """Celery arranges this for the pool's processes, and not for the beat."""
    platforms.set_pdeathsig("SIGKILL")


app.task(name=queue.WAKE_TASK)(_wake)
app.task(name=_SWEEP_TASK)(_sweep)
signals.beat_embedded_init.connect(_end_with_the_worker)
