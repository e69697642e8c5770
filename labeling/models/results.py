"""Where each labeled ticket stands, the decisions behind that, and who has seen it."""

from django.db import models

from labeling.models.cards import CardVersion
from labeling.models.rounds import Item
from labeling.models.tickets import Ticket
from labeling.settling import Status
from workspace.fields import CanonicalJSON
from workspace.models import Project, User


class Decision(models.Model):
    """A lead's ruling on one ticket. It is never changed: a later one takes its place."""

    class Cause(models.TextChoices):
        SLIP = "slip", "A slip"
        GAP = "gap", "A gap in the card"
        AMBIGUOUS = "ambiguous", "An ambiguous ticket"
        CONFIRMED = "confirmed", "Nothing was wrong"

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="decisions")
    card = models.ForeignKey(CardVersion, models.RESTRICT, related_name="+", db_index=False)
    lead = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    issues = CanonicalJSON()
    labels = CanonicalJSON()
    cause = models.CharField(max_length=10, choices=Cause)
    note = models.TextField()
    own = models.BooleanField()  # the lead had labeled this ticket
    audit = models.BooleanField()  # it checked an agreed ticket
    # Once a ticket is settled a lead sees more than a labeler. These are its labels from before any such decision.
    replaced = CanonicalJSON(null=True)
    at = models.DateTimeField(auto_now_add=True)


class Result(models.Model):
    """Always in terms of the project's current card. The latest result for a ticket replaces the one before."""

    ticket = models.OneToOneField(Ticket, models.CASCADE, primary_key=True, related_name="result")
    project = models.ForeignKey(Project, models.CASCADE, related_name="results", db_index=False)
    status = models.CharField(max_length=12, choices=[(status.value, status.title) for status in Status])
    labels = CanonicalJSON()  # by question; of a dispute, only the questions that are not in dispute
    several = CanonicalJSON()  # the questions on which somebody marked more than one issue
    decided_as = models.CharField(max_length=12)  # empty where the judgments alone gave the result
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="+")  # None: imported as final
    decision = models.ForeignKey(Decision, models.RESTRICT, null=True, related_name="+")
    version = models.PositiveIntegerField(db_default=1)  # so that a lead decides only what they have seen

    class Meta:
        indexes = [models.Index(fields=["project", "status"], name="results_by_status")]


class SilverLabel(models.Model):
    """A label that rules or a model made, as it was imported. It outlives the result, which people's labels replace."""

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="silver_labels", db_index=False)
    card = models.ForeignKey(CardVersion, models.RESTRICT, related_name="+")
    source = models.CharField(max_length=12)
    question = models.TextField()
    label = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ticket", "source", "question"], name="one_silver_label")]


class Exposure(models.Model):
    """This person was shown more of the ticket than a labeler sees, and is never offered it to label."""

    # An export adds a row for each of its tickets while labelers wait, and checking two keys would be most of that.
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="exposures", db_index=False, db_constraint=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False, db_constraint=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ticket", "user"], name="one_exposure_per_person")]
