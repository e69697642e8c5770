"""What made a pool's strata. It is kept here, where no labeling code can reach it."""

from django.db import models

from evaluation.models.runs import Candidate, PlanVersion
from labeling.models import Pool
from workspace.fields import CanonicalJSON


class Design(models.Model):
    pool = models.OneToOneField(Pool, models.CASCADE, related_name="+")
    by = models.CharField(max_length=12)
    names = CanonicalJSON()  # of the strata. A slice's is null, since a value may be personal: its tickets tell it
    candidate = models.ForeignKey(Candidate, models.RESTRICT, null=True, related_name="+")
    incumbent = models.ForeignKey(Candidate, models.RESTRICT, null=True, related_name="+")
    plan = models.ForeignKey(PlanVersion, models.RESTRICT, null=True, related_name="+")  # a comparison's
