"""Finding the row that an address names."""

from typing import Any

from django.db.models import Model, QuerySet

from workspace.errors import NotFound


def one(rows: QuerySet[Any], **lookup: Any) -> Any:
    found: Model | None = rows.filter(**lookup).first()
    if found is None:
        raise NotFound(f"There is no such {rows.model._meta.verbose_name}.")
    return found
