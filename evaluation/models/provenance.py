"""Where a candidate came from."""

from django.db import models

from evaluation.models.runs import Candidate
from workspace.fields import CanonicalJSON
from workspace.models import User


class GivenProvenance(models.Model):
    """What was last stated about a candidate. The audit trail has the changes, and a signed record its own copy."""

    candidate = models.OneToOneField(Candidate, models.CASCADE, related_name="+")
    document = CanonicalJSON()
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
