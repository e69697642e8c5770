"""Locked plans, candidates' predictions, and the runs that judged them."""

from functools import cached_property
from typing import TYPE_CHECKING

from django.db import models

from labeling.models import GoldSet
from workspace.fields import CanonicalJSON
from workspace.models import Project, User

if TYPE_CHECKING:
    from evaluation.plan import Plan


class PlanVersion(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="plans", db_index=False)
    number = models.PositiveIntegerField()
    document = CanonicalJSON()
    digest = models.CharField(max_length=64)
    locked_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    locked_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_plan_per_number"),
            models.UniqueConstraint(fields=["project", "digest"], name="one_version_per_plan"),
        ]

    @cached_property
    def plan(self) -> "Plan":
        from evaluation.plan import Plan  # Every command loads the models, and few need NumPy.

        return Plan.model_validate(self.document)

    @property
    def title(self) -> str:
        name = self.document.get("name")
        return f"Plan {self.number}" + (f": {name}" if name else "")


class Candidate(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="candidates", db_index=False)
    name = models.CharField(max_length=255)
    digest = models.CharField(max_length=64)
    predictions = models.BinaryField()  # ids and answers only, never the file's other columns
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_candidate_per_file")]


class Run(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="runs", db_index=False)
    number = models.PositiveIntegerField()
    gold_set = models.ForeignKey(GoldSet, models.RESTRICT, related_name="runs")
    plan = models.ForeignKey(PlanVersion, models.RESTRICT, related_name="runs")
    candidate = models.ForeignKey(Candidate, models.RESTRICT, related_name="runs")
    incumbent = models.ForeignKey(Candidate, models.RESTRICT, null=True, related_name="+")
    split = models.CharField(max_length=4)
    attempt = models.PositiveIntegerField(null=True)  # None on dev
    attempt_key = models.CharField(max_length=64)  # equal for runs that are the same attempt
    looks = CanonicalJSON(default=list)  # a `Look` for each baseline; none on dev
    # By question, for the tickets that fell back, so that listing them need not train or read anything again.
    fallback_answers = CanonicalJSON(default=dict)
    incumbent_answers = CanonicalJSON(default=dict)  # by question, as delivered
    training = CanonicalJSON(null=True)  # an `Overlap`
    verdict = models.CharField(max_length=12)
    scorecard = CanonicalJSON()
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_run_per_number")]
