"""Background jobs, the files that they take and give, and the workers that run them."""

from datetime import timedelta
from urllib.parse import urlencode

from django.db import models
from django.utils import timezone

from workspace.fields import CanonicalJSON
from workspace.models.accounts import User
from workspace.models.projects import Project


class StoredFile(models.Model):
    """Kept in the database, the one thing that a web process and a worker on another machine share."""

    name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)


class FilePart(models.Model):
    file = models.ForeignKey(StoredFile, models.CASCADE, related_name="parts")
    data = models.BinaryField()


def _kinds() -> list[tuple[str, str]]:
    """A function, so that a new kind needs no migration."""
    return Job.Kind.choices


class Job(models.Model):
    class Kind(models.TextChoices):
        IMPORT_TICKETS = "import_tickets", "Import tickets"
        IMPORT_LABELS = "import_labels", "Import labels"
        FREEZE = "freeze", "Freeze a gold set"
        EXPORT = "export", "Export a gold set"
        EVALUATE = "evaluate", "Evaluate a candidate"
        CALL_ENDPOINT = "call_endpoint", "Evaluate an endpoint"
        RESCORE = "rescore", "Score earlier candidates again"
        EXPORT_TABLE = "export_table", "Export a table"
        IMPORT_GOLD_SET = "import_gold_set", "Import a gold set"
        ERASE = "erase", "Erase tickets"
        STORE_PREDICTIONS = "store_predictions", "Store predictions for the pool"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    user = models.ForeignKey(User, models.PROTECT, null=True)  # None: the command line
    kind = models.CharField(max_length=30, choices=_kinds)
    params = CanonicalJSON()
    upload = models.ForeignKey(StoredFile, models.SET_NULL, null=True, related_name="+")
    download = models.ForeignKey(StoredFile, models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    cancelled = models.BooleanField(default=False)  # asked to end, which it does as failed
    tries = models.PositiveIntegerField(default=0)
    gave_way = models.PositiveIntegerField(default=0)  # tries that ended to let other jobs run
    worker = models.TextField(default="")
    heartbeat_at = models.DateTimeField(null=True)
    stage = models.TextField(default="")
    percent = models.PositiveSmallIntegerField(default=0)
    result = CanonicalJSON(null=True)  # of a failed job: the refusal
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            # Job bodies rely on this: nothing else imports, freezes or scores in the project while they run.
            models.UniqueConstraint(
                fields=["project"], condition=models.Q(state="running"), name="one_running_job_per_project"
            )
        ]

    @property
    def ended(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED)

    @property
    def poll_milliseconds(self) -> int:
        """How often its page asks after it. Most jobs end within seconds."""
        return 100 if timezone.now() - self.created_at < timedelta(seconds=10) else 500

    @property
    def as_query(self) -> str:
        """Fills in the form that asks for this job again."""
        return urlencode(self.params)


class Worker(models.Model):
    name = models.TextField(unique=True)
    seen_at = models.DateTimeField()
