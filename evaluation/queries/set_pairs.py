"""What two gold sets have in common. Finding out reads both whole, and many pages ask."""

from collections.abc import Callable
from functools import partial
from typing import cast

from django.core.cache import cache

from labeling.goldset.digest import TEST
from labeling.models import GoldSet
from labeling.queries.gold_sets import difference, relabeled_with_hindsight, share_test_tickets


def share_a_test(gold: GoldSet, other: GoldSet) -> bool:
    return gold == other or bool(_kept(share_test_tickets, gold, other))


def relabeled(earlier: GoldSet, later: GoldSet) -> int:
    return _kept(relabeled_with_hindsight, earlier, later)


def dropped(earlier: GoldSet, later: GoldSet) -> int:
    return _kept(_removed_from_test, earlier, later)


def _removed_from_test(earlier: GoldSet, later: GoldSet) -> int:
    return difference(earlier, later)["removed"].filter(split=TEST).count()


def _kept(count: Callable[[GoldSet, GoldSet], int], one: GoldSet, other: GoldSet) -> int:
    """Only an erasure changes a set, and only a new card what the judgments that were frozen with it mean."""
    sets = ":".join(f"{each.pk}:{each.frozen_at:%Y%m%d%H%M%S%f}" for each in (one, other))
    key = f"{count.__name__}:{sets}:{one.project.erasures.count()}:{one.project.cards.count()}"
    return cast(int, cache.get_or_set(key, partial(count, one, other), timeout=None))
