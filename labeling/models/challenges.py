"""Challenges to gold labels."""

from django.db import models

from labeling.models.rounds import Item


class Objection(models.Model):
    """Marks an item of a challenge round as challenged. The others are controls.

    It stands apart from the item, which the queue reads, and from the round's design, which is exported.
    """

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="objection")
