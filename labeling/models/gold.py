"""Frozen gold sets."""

from typing import Any, ClassVar

from django.db import models

from labeling.goldset.digest import FORMAT
from labeling.models.cards import CardVersion
from labeling.models.rounds import Item
from labeling.models.tickets import Ticket
from labeling.settling import Status
from workspace.fields import CanonicalJSON
from workspace.models import Project, User


class FrozenSets(models.Manager["GoldSet"]):
    """Leaves out a set whose rows are still being copied."""

    def get_queryset(self) -> models.QuerySet["GoldSet"]:
        return super().get_queryset().filter(frozen_at__isnull=False)


class GoldSet(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="gold_sets", db_index=False)
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=80)
    card = models.ForeignKey(CardVersion, models.RESTRICT, related_name="+")
    digest = models.CharField(max_length=64)
    format = models.PositiveSmallIntegerField(default=FORMAT)  # of the digest
    erased_examples = CanonicalJSON(default=list)  # the digests of those that have left its card
    # An erasure can take what the digest hashes as it is, such as a slice in format 1. This covers what is left.
    digest_after_erasure = models.CharField(max_length=64, default="")
    facts = CanonicalJSON()  # counts, what was left out, agreement: the manifest's account of the set
    frozen_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    frozen_at = models.DateTimeField(null=True)
    used_at = models.DateTimeField(null=True)  # first exported or scored: from then on its splits bind

    objects: ClassVar[FrozenSets] = FrozenSets()
    with_staged: ClassVar[models.Manager["GoldSet"]] = models.Manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_gold_set_per_number"),
            models.UniqueConstraint(fields=["project", "name"], name="one_gold_set_per_name"),
        ]

    @property
    def manifest(self) -> dict[str, Any]:
        """All that an export says of the set."""
        assert self.frozen_at is not None
        about = {"format": self.format, "name": self.name, "version": self.number, "digest": self.digest}
        about |= {"frozen_at": self.frozen_at.isoformat(), "erased_examples": self.erased_examples}
        if self.digest_after_erasure:
            about["digest_after_erasure"] = self.digest_after_erasure
        return {**self.facts, **about}


class GoldTicket(models.Model):
    gold_set = models.ForeignKey(GoldSet, models.CASCADE, related_name="tickets", db_index=False)
    ticket = models.ForeignKey(Ticket, models.RESTRICT, related_name="frozen", db_index=False)
    # The blind labeling that gave the labels. Items are never deleted once closed, so no constraint is needed.
    item = models.ForeignKey(Item, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False)
    key = models.CharField(max_length=255)
    subject = models.TextField()
    text = models.TextField()
    fingerprint = models.CharField(max_length=32)
    text_digest = models.CharField(max_length=64)  # in format 2, of the slices too
    split = models.CharField(max_length=4)
    labels = CanonicalJSON()
    slices = CanonicalJSON()
    source = models.CharField(max_length=12)
    several = CanonicalJSON()
    date = models.CharField(max_length=32, db_default="")  # as the digest spells it
    stratum = models.PositiveSmallIntegerField(db_default=0)

    class Meta:
        # Only one begins with the set, or SQLite would read a whole set out of order, even to find a few tickets.
        indexes = [
            models.Index(fields=["gold_set", "id"], name="frozen_in_order"),
            models.Index(fields=["fingerprint", "gold_set"], name="frozen_by_text"),
            models.Index(fields=["ticket", "gold_set"], name="frozen_by_ticket"),
        ]

    @property
    def source_title(self) -> str:
        return Status(self.source).title
