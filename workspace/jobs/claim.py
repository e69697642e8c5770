"""A worker's hold on one job: what a job body is given."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from django.db import IntegrityError, connection, models, transaction
from django.utils import timezone

from workspace import sql
from workspace.access import OPERATOR, Actor, audit, writing
from workspace.jobs.files import file_parts
from workspace.jobs.queue import cancellation, waiting_behind, worker_name
from workspace.jobs.stopping import asked_to_stop
from workspace.models import Job, Role, StoredFile
from workspace.outages import require_room


class ClaimLost(Exception):
    """The job was given to another worker while this one seemed dead."""


class Claim:
    """A long job stages its rows in short transactions, where no reader looks. `finish` makes them count."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.project = job.project
        self.params: dict[str, Any] = job.params
        self.actor: Actor = job.user or OPERATOR
        self.held = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, tries=job.tries)

    @classmethod
    def take(cls, job: Job) -> "Claim | None":
        waiting = Job.objects.filter(pk=job.pk, state=Job.State.QUEUED, tries=job.tries)
        job.tries += 1
        try:
            with transaction.atomic():
                won = waiting.update(
                    state=Job.State.RUNNING, tries=job.tries, worker=worker_name(), heartbeat_at=timezone.now()
                )
        except IntegrityError:  # Another job of this project is running.
            return None
        return cls(job) if won else None

    def upload(self) -> tuple[bytes, str]:
        assert self.job.upload is not None
        self.report("Reading the file", 5)
        return b"".join(file_parts(self.job.upload)), self.job.upload.name

    def report(self, stage: str, percent: int) -> None:
        self.update(stage=stage, percent=percent)

    def update(self, **fields: Any) -> None:
        """Ends the job here if it was cancelled."""
        if not self.held.filter(cancelled=False).update(heartbeat_at=timezone.now(), **fields):
            self.hold()
            raise cancellation()

    def hold(self, **fields: Any) -> None:
        """Goes on even if the job was cancelled, so that it can wind down."""
        if not self.held.update(heartbeat_at=timezone.now(), **fields):
            raise ClaimLost

    def should_stop(self) -> bool:
        """For a job that can resume. It answers yes by winding down and calling `give_way`."""
        return asked_to_stop() or not self.held.filter(cancelled=False).exists() or waiting_behind(self.job).exists()

    def give_way(self) -> None:
        self.update(state=Job.State.QUEUED, gave_way=models.F("gave_way") + 1)

    @contextmanager
    def step(self) -> Iterator[None]:
        """A transaction that only the job's present holder can commit."""
        with sql.transaction_in_turn():
            self.update()
            yield

    def stage(
        self,
        model: type[models.Model],
        columns: Sequence[str],
        rows: Iterable[Sequence[Any]],
        total: int,
        *,
        stream: bool = False,
    ) -> None:
        """Rows are made between transactions, which gives labelers on SQLite their turn.

        With `stream`, PostgreSQL stores rows while the next are made. Making them must then need no query.
        """
        remaining = iter(rows)
        streamed = (chain([first], islice(remaining, sql.BATCH - 1)) for first in remaining)
        for number, batch in enumerate(streamed if stream and connection.vendor == "postgresql" else sql.batches(rows)):
            require_room()
            with sql.transaction_in_turn():
                self.report(f"Storing {model._meta.verbose_name_plural}", 30 + 65 * number * sql.BATCH // total)
                sql.insert_rows(model, columns, batch)
        sql.refresh_statistics(total, model)

    @contextmanager
    def finishing(self, roles: Collection[Role]) -> Iterator[None]:
        """The job's last transaction, which must call `finish`. Its asker may have lost their role by now."""
        with writing(self.actor, self.project, roles):
            self.update()
            yield

    def finish(self, action: str, result: dict[str, Any], download: StoredFile | None = None) -> None:
        self.update(state=Job.State.DONE, result=result, percent=100, download=download)
        facts = {key: value for key, value in result.items() if isinstance(value, int | str)}
        audit(self.actor, self.project, action, **facts)
