"""Registered endpoints, and their calls that are not scored yet."""

from typing import TYPE_CHECKING

from django.db import models

from labeling.models import GoldSet
from workspace.fields import CanonicalJSON
from workspace.models import Job, Project, User

if TYPE_CHECKING:
    from evaluation.endpoints.kinds import Kind
    from labeling.card import Card


class Endpoint(models.Model):
    """Never changed, so that a resumed run goes on as it began. A change is a new version."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="endpoints", db_index=False)
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=120)
    version = models.CharField(max_length=80)
    kind = models.CharField(max_length=20)
    url = models.TextField()
    model = models.TextField()
    parameters = CanonicalJSON()  # added to every request
    concurrency = models.PositiveSmallIntegerField()
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_endpoint_per_number"),
            models.UniqueConstraint(fields=["project", "name", "version"], name="one_endpoint_per_version"),
        ]

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}"

    def speaking(self, card: "Card") -> "Kind":
        from evaluation.endpoints.kinds import KINDS  # Every command loads the models, and few need NumPy.

        return KINDS[self.kind](card, self.model, self.parameters)


class CallSeries(models.Model):
    """The calls for one run, which may take several jobs. It is spent once its job is done."""

    endpoint = models.ForeignKey(Endpoint, models.CASCADE, related_name="series")
    gold_set = models.ForeignKey(GoldSet, models.CASCADE, related_name="+")
    split = models.CharField(max_length=4)
    job = models.ForeignKey(Job, models.CASCADE, related_name="+")  # the latest to work on it
    repeated = models.PositiveIntegerField(default=0)  # calls that failed in an outage, and so did not count


class Call(models.Model):
    series = models.ForeignKey(CallSeries, models.CASCADE, related_name="calls", db_index=False)
    key = models.CharField(max_length=255)
    outcome = CanonicalJSON()  # labels of the card and numbers, never the ticket or the reply

    class Meta:
        constraints = [models.UniqueConstraint(fields=["series", "key"], name="one_call_per_ticket")]
