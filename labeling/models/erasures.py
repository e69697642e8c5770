"""Erasures, and the tickets that each one emptied."""

from django.db import models

from workspace.fields import CanonicalJSON
from workspace.models import Job, Project, User


class Erasure(models.Model):
    """It holds counts and the names of columns, never what was searched for."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="erasures", db_index=False)
    number = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.RESTRICT, related_name="+")
    personal = CanonicalJSON(default=list)  # the columns that were said to identify a person
    counts = CanonicalJSON(default=dict)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_erasure_per_number")]


class ErasedTicket(models.Model):
    """The ticket's row stays, without its text, for the judgments and gold sets that refer to it."""

    ticket = models.OneToOneField("labeling.Ticket", models.CASCADE, primary_key=True, related_name="erased")
    erasure = models.ForeignKey(Erasure, models.CASCADE, related_name="tickets")


class ErasedTexts(models.Model):
    """What tells an import that a text was erased. Nothing here says which ticket had it."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    key = models.CharField(max_length=64)
    marks = CanonicalJSON(default=list)  # keyed hashes, sorted
