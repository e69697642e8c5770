"""Published versions of a project's card, and the draft of the next."""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from django.db import models

from workspace.fields import CanonicalJSON
from workspace.models import Project, User

if TYPE_CHECKING:
    from labeling.card import Card


@lru_cache(maxsize=256)
def parse_card(stored: str) -> "Card":
    from labeling.card import Card  # Every command loads the models, and not all need pydantic.

    return Card.model_validate_json(stored)


class StoredCard(models.Model):
    document = models.TextField()  # JSON, kept as text so that parsing it can be cached

    class Meta:
        abstract = True

    @cached_property
    def card(self) -> "Card":
        return parse_card(self.document)


class CardVersion(StoredCard):
    project = models.ForeignKey(Project, models.CASCADE, related_name="cards", db_index=False)
    number = models.PositiveIntegerField()
    merges = CanonicalJSON(default=dict)  # by question: each removed label, with the one that takes its tickets
    published_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    published_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_card_per_number")]


class CardDraft(StoredCard):
    project = models.OneToOneField(Project, models.CASCADE, related_name="card_draft")
