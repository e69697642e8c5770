"""Asking for a job, waking a worker, and recovering jobs whose worker has gone."""

import logging
import os
import socket
import threading
from collections.abc import Collection
from datetime import timedelta
from functools import cache
from typing import IO, TYPE_CHECKING, Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from workspace import sql
from workspace.access import Actor, account, audit, authorize, writing
from workspace.errors import Refusal
from workspace.jobs.files import delete_file, store_upload
from workspace.models import Job, Project, Role, StoredFile, Worker

if TYPE_CHECKING:
    from celery import Celery

log = logging.getLogger(__name__)

WAKE_TASK = "goldgate.run_waiting_jobs"
MAX_TRIES = 3
BEAT_SECONDS = 3
WORKER_SILENCE = timedelta(seconds=3 * BEAT_SECONDS)
JOB_SILENCE = timedelta(seconds=30)
FILE_LIFE = timedelta(days=1)
UNFINISHED = (Job.State.QUEUED, Job.State.RUNNING)
_ONE_SENDER = threading.Lock()  # Celery loads itself on first use, which fails if two threads do it at once.

Upload = tuple[str, IO[bytes]]


def request_job(
    actor: Actor,
    project: Project,
    roles: Collection[Role],
    kind: Job.Kind,
    params: dict[str, Any],
    upload: Upload | None = None,
) -> Job:
    authorize(actor, project, roles)
    file = store_upload(*upload) if upload else None
    with writing(actor, project, roles):
        job = project.jobs.create(user=account(actor), kind=kind, params=params, upload=file)
        audit(actor, project, "asked for a job", job=job.pk, kind=kind)
    transaction.on_commit(wake_a_worker, robust=True)  # Out here, so that labelers never wait for Redis.
    return job


@cache
def celery_app() -> "Celery":
    from celery import Celery  # Only the team stack pays for this import.

    for name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"):
        os.environ.pop(f"CELERY_{name}", None)  # Another program's, which Celery would prefer to ours.
    # Celery's Django fixup would put the current folder first on the import path.
    app = Celery("goldgate", broker=settings.REDIS_URL, fixups=())
    app.conf.update(
        # The sweep sends a lost wake-up again, so a request need never wait for Redis.
        task_publish_retry=False,
        broker_transport_options={
            "max_retries": 0,
            "socket_connect_timeout": 2,
            "socket_timeout": 2,
            # Under the usual names, a worker would deliver other programs' unfinished tasks again.
            **{f"{name}_key": f"goldgate.{name}" for name in ("unacked", "unacked_index", "unacked_mutex")},
        },
        task_ignore_result=True,
        task_default_queue="goldgate",  # On a shared Redis, the default queue holds other programs' tasks.
    )
    if settings.REDIS_URL.startswith("rediss:") and "ssl_" not in urlsplit(settings.REDIS_URL).query:
        app.conf.broker_use_ssl = {"ssl_cert_reqs": "required"}  # Kombu would accept any certificate.
    return app


def wake_a_worker() -> None:
    if settings.REDIS_URL:
        send_task(WAKE_TASK)


def send_task(name: str, **options: Any) -> None:
    with _ONE_SENDER:
        from kombu.exceptions import OperationalError

        try:
            celery_app().send_task(name, **options)
        except OperationalError:
            log.warning("Redis cannot be reached. Jobs stay queued until a worker finds them.")


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def announce_worker() -> None:
    with sql.transaction_in_turn():
        Worker.objects.update_or_create(name=socket.gethostname(), defaults={"seen_at": timezone.now()})


def a_worker_is_alive(*, here: bool = False) -> bool:
    recently = timezone.now() - WORKER_SILENCE
    idle = Worker.objects.filter(seen_at__gt=recently)
    busy = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__gt=recently)
    if here:
        idle, busy = idle.filter(name=socket.gethostname()), busy.filter(worker__startswith=f"{socket.gethostname()}:")
    return idle.values("pk").union(busy.values("pk")).exists()


def waiting_behind(job: Job) -> QuerySet[Job]:
    """Jobs that may be waiting for this long one: for its project, or for its worker."""
    busy = Job.objects.filter(state=Job.State.RUNNING).exclude(pk=job.pk).values("project")
    return Job.objects.filter(state=Job.State.QUEUED).exclude(kind=job.kind).exclude(project__in=busy).order_by("pk")


def sweep() -> None:
    """Takes back the jobs of dead workers, and deletes files that are no longer needed."""
    now = timezone.now()
    silent = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=now - JOB_SILENCE)
    if silent.exists():
        retry_or_fail(silent, "Its worker stopped")
    uploads = Job.objects.filter(upload__isnull=False).values("upload")
    spent = Q(pk__in=uploads) | Q(created_at__lt=now - FILE_LIFE)
    unneeded = StoredFile.objects.filter(spent).exclude(pk__in=uploads.filter(state__in=UNFINISHED))
    for file_id in unneeded.values_list("pk", flat=True):
        delete_file(file_id)
    import_string(settings.AFTER_SWEEP)()


def retry_or_fail(jobs: QuerySet[Job], cause: str) -> None:
    hand_back(jobs.filter(Q(cancelled=True) | Q(tries__lt=F("gave_way") + MAX_TRIES)))
    fail(jobs, Refusal(f"The job was tried {MAX_TRIES} times. {cause}, and nothing has changed."))


def hand_back(jobs: QuerySet[Job]) -> None:
    jobs.filter(cancelled=False).update(state=Job.State.QUEUED, stage="", percent=0)
    fail(jobs.filter(cancelled=True), cancellation())


def cancellation() -> Refusal:
    return Refusal("The job was cancelled.")


def fail(jobs: QuerySet[Job], refusal: Refusal) -> None:
    for job_id, upload in jobs.values_list("pk", "upload"):
        if jobs.filter(pk=job_id).update(state=Job.State.FAILED, result=refusal.as_json()):
            delete_file(upload)
