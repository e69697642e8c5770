"""The Celery app of the team stack. Its tasks carry no data: they only look for work in the database."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "goldgate.settings")
django.setup()

from workspace.jobs import queue, runner  # noqa: E402

app = queue.celery_app()
app.conf.update(
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    # Every worker runs its own beat. Sweeps are harmless twice, and there is no schedule file to share.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        "sweep": {"task": "goldgate.sweep", "schedule": queue.BEAT_SECONDS, "options": {"expires": queue.BEAT_SECONDS}}
    },
)
app.task(name=queue.WAKE_TASK)(runner.run_waiting_jobs)
app.task(name="goldgate.sweep")(runner.sweep_and_run)
