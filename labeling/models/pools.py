"""What a designed round is drawn from. Labeling knows the strata by their ticket ids, and not what made them."""

from django.db import models

from workspace.fields import CanonicalJSON
from workspace.models import Project


class Pool(models.Model):
    """The tickets that were there to be drawn when a design began. Later imports never join it."""

    class Kind(models.TextChoices):
        STRATIFIED = "stratified"
        COMPARISON = "comparison"  # One stratum is not sampled, so it says nothing of a candidate alone.

    project = models.ForeignKey(Project, models.CASCADE, related_name="pools", db_index=False)
    number = models.PositiveIntegerField()  # the design's
    kind = models.CharField(max_length=10, choices=Kind)
    keep_duplicates = models.BooleanField()
    basis = CanonicalJSON()  # for evaluation, which finds it again in the gold set; no answer or ticket data

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_pool_per_number")]


class Stratum(models.Model):
    pool = models.ForeignKey(Pool, models.CASCADE, related_name="strata", db_index=False)
    number = models.PositiveSmallIntegerField()  # from 1
    keys = CanonicalJSON()  # shuffled: rounds draw them in this order
    population = models.PositiveIntegerField()
    rate = models.FloatField()  # a ticket's chance of being drawn, relative to the other strata

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["pool", "number"], name="one_stratum_per_number")]
