"""Lists, a page at a time. A page starts after a row and not at an offset, so new rows do not shift it."""

from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

from django.db.models import QuerySet
from pydantic import Field
from typing_extensions import TypedDict

from workspace.api.parsing import Given

T = TypeVar("T")


class Paging(Given):
    limit: Annotated[int, Field(ge=1, le=1000)] = 50
    after: Annotated[int, Field(ge=0, lt=2**63, description="The `next` of the page before.")] = 0


class Page(TypedDict, Generic[T]):
    """`next` is null on the last page."""

    results: list[T]
    next: int | None


def page(rows: QuerySet[Any], paging: Paging, describe: Callable[[Any], T], key: str = "number") -> Page[T]:
    """The newest first."""
    rest = rows.filter(**{f"{key}__lt": paging.after}) if paging.after else rows
    found = list(rest.order_by(f"-{key}")[: paging.limit + 1])
    more = len(found) > paging.limit
    return Page(results=list(map(describe, found[: paging.limit])), next=getattr(found[-2], key) if more else None)
