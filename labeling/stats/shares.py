"""A count out of a total, as reports give it."""

from dataclasses import asdict
from typing import Any

from labeling.stats.intervals import clopper_pearson


def share(hits: int, total: int) -> dict[str, Any]:
    """With its exact 95% interval."""
    return asdict(clopper_pearson(hits, total, 0.025)) | {"numerator": hits, "denominator": total}
