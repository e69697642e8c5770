"""Signed decision records."""

from django.db import models

from evaluation.models.runs import Run
from workspace.fields import CanonicalJSON
from workspace.models import Project, User


class DecisionRecord(models.Model):
    """It is never changed: a later one on the same run supersedes it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="records", db_index=False)
    number = models.PositiveIntegerField()
    run = models.ForeignKey(Run, models.RESTRICT, related_name="records")
    content = CanonicalJSON()  # every word and figure, as signed
    digest = models.CharField(max_length=64)
    # What engineers and viewers get. It equals the content unless some figure is withheld from them.
    copy = CanonicalJSON()
    copy_digest = models.CharField(max_length=64)
    signed_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_record_per_number")]
