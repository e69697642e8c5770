"""Rounds, the queue that hands their tickets out, and the judgments that come back."""

from django.db import models

from labeling.models.cards import CardVersion
from labeling.models.pools import Pool
from labeling.models.tickets import Ticket
from labeling.settling import Vote
from workspace.fields import CanonicalJSON
from workspace.models import Project, User

_HELD = models.Q(expires_at__isnull=False)


class Round(models.Model):
    class Kind(models.TextChoices):
        SAMPLE = "sample"
        PILOT = "pilot"
        TOP_UP = "top-up"  # More test tickets for the run that its design names.
        CHALLENGE = "challenge"  # Settled tickets, for people who have never met them.
        IMPORTED = "imported"  # Holds the judgments that came in files. Its number is 0.

    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    card = models.ForeignKey(CardVersion, models.RESTRICT, related_name="+")  # when it started
    overlap = models.PositiveSmallIntegerField()
    size = models.PositiveIntegerField()
    design = CanonicalJSON()  # how the sample was drawn: the population, its size and the seed
    pool = models.ForeignKey(Pool, models.CASCADE, null=True, related_name="rounds")  # None: no design
    agents_only = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)
    started_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    started_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)  # by a lead, before it finished

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_round_per_number")]

    @property
    def is_a_sample(self) -> bool:
        """Of the traffic, for a test."""
        relabels = "affected_by" in self.design.get("filter", {})
        return self.kind in (self.Kind.SAMPLE, self.Kind.TOP_UP) and not relabels


class Item(models.Model):
    """A ticket's place in a round. Items are stored in shuffled order, so their ids are the queue."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    round = models.ForeignKey(Round, models.CASCADE, related_name="items")
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="items", db_index=False)
    slots = models.PositiveSmallIntegerField()  # the overlap, and one more for each tie-break asked for
    free = models.PositiveSmallIntegerField()  # slots never yet handed out
    open = models.BooleanField()
    closed_at = models.DateTimeField(null=True)  # when it first gave a result
    seen_at = models.DateTimeField(null=True)  # when a lead was shown its judgments, which then stand

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["ticket", "round"], name="one_item_per_round"),
            models.UniqueConstraint(
                fields=["project", "ticket"], condition=models.Q(open=True), name="one_open_item_per_ticket"
            ),
        ]
        indexes = [models.Index(fields=["project", "id"], condition=models.Q(free__gt=0), name="free_items")]


class Reuse(models.Model):
    """A ticket that a round drew and need not label, because a round of another design has. In shuffled order."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="reuses")
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="+")


class Labeler(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    cursor = models.BigIntegerField(default=0)  # no item up to this id has a free slot for them
    card_number = models.PositiveIntegerField()  # the last version that they acknowledged

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_cursor_per_person")]


class Assignment(models.Model):
    """A lease on one slot of an item. A slot never returns to the pool: others take it over once it expires."""

    class State(models.TextChoices):
        LEASED = "leased"
        JUDGED = "judged"
        SKIPPED = "skipped"

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="assignments", db_index=False)
    # None: a tie-break that waits for whoever comes first.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    slot = models.PositiveSmallIntegerField(null=True)  # None: lost to someone else, or the item closed
    state = models.CharField(max_length=10, choices=State)
    expires_at = models.DateTimeField(null=True)  # None: judged or lost

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "user"], name="one_assignment_per_person"),
            models.UniqueConstraint(fields=["item", "slot"], name="one_assignment_per_slot"),
        ]
        indexes = [
            models.Index(fields=["project", "expires_at"], condition=_HELD, name="leases"),
            models.Index(fields=["user", "project"], condition=_HELD, name="leases_by_person"),
        ]


class Answer(models.Model):
    card = models.ForeignKey(CardVersion, models.RESTRICT, related_name="+", db_index=False)
    issues = CanonicalJSON()  # by question: every label marked
    labels = CanonicalJSON()  # by question: the label that precedence gave
    unsure = models.BooleanField(db_default=False)
    reason = models.TextField(db_default="")  # why it is out of scope
    note = models.TextField(db_default="")
    at = models.DateTimeField()

    class Meta:
        abstract = True

    @property
    def vote(self) -> Vote:
        return Vote(self.issues, self.labels, self.unsure)


class Judgment(Answer):
    item = models.ForeignKey(Item, models.CASCADE, related_name="judgments", db_index=False)
    rater = models.CharField(max_length=150)  # a username, or the name in an imported file
    round = models.ForeignKey(Round, models.CASCADE, related_name="judgments", db_index=False)
    tiebreak = models.BooleanField(db_default=False)  # asked for after a dispute, so not counted in agreement
    by_lead = models.BooleanField(db_default=False)
    seconds = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "rater"], name="one_judgment_per_person")]
        indexes = [models.Index(fields=["round", "rater", "id"], name="judgments_by_person")]


class Revision(Answer):
    """What a judgment said before it was corrected."""

    judgment = models.ForeignKey(Judgment, models.CASCADE, related_name="revisions")
