"""Tickets, and what their extra columns are used for."""

from typing import ClassVar

from django.db import models

from labeling.models.erasures import ErasedTicket
from workspace.fields import CanonicalJSON
from workspace.models import Job, Project


class ImportedTickets(models.Manager["Ticket"]):
    """Leaves out the rows of an import that has not finished, and tickets that were erased."""

    def get_queryset(self) -> models.QuerySet["Ticket"]:
        imported = super().get_queryset().exclude(job__in=Job.objects.exclude(state=Job.State.DONE))
        return imported.filter(~models.Exists(ErasedTicket.objects.filter(ticket=models.OuterRef("pk"))))


class Ticket(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="tickets", db_index=False)
    job = models.ForeignKey(Job, models.RESTRICT, related_name="+", db_index=False)
    key = models.CharField(max_length=255)  # the id in the user's files
    subject = models.TextField()
    text = models.TextField()
    fingerprint = models.CharField(max_length=32)  # equal for identical texts
    body_fingerprint = models.CharField(max_length=32, null=True)  # noqa: DJ001  # None without a subject
    created = models.DateTimeField(null=True)
    columns = CanonicalJSON()

    objects: ClassVar[ImportedTickets] = ImportedTickets()
    with_staged: ClassVar[models.Manager["Ticket"]] = models.Manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_ticket_per_id")]
        indexes = [
            models.Index(fields=["project", "id", "job"], name="tickets_in_order"),
            models.Index(fields=["project", "fingerprint"], name="identical_texts"),
            models.Index(
                fields=["body_fingerprint"], condition=models.Q(body_fingerprint__isnull=False), name="bodies"
            ),
        ]


class Column(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="columns")
    name = models.TextField()
    shown = models.BooleanField(default=False)  # to labelers
    sliced = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
