"""Reading an API request."""

from functools import cache
from typing import Any, TypeVar

import pydantic
from rest_framework.request import Request

from workspace.errors import Invalid, Problem
from workspace.models import User

T = TypeVar("T")


@cache
def _adapter(shape: type) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(shape)


def parsed(shape: type[T], data: Any) -> T:
    """A request's JSON or query, as the dataclass that an action takes."""
    try:
        value: T = _adapter(shape).validate_python(data)  # type: ignore[arg-type]
    except pydantic.ValidationError as error:
        problems = (Problem(f"{'.'.join(map(str, e['loc'])) or 'body'}: {e['msg']}") for e in error.errors())
        raise Invalid("The request is not valid.", problems) from None
    return value


def caller(request: Request) -> User:
    assert isinstance(request.user, User)
    return request.user
