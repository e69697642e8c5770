"""Reading a request into the values that an action takes."""

from collections.abc import Iterable
from functools import cache
from typing import IO, Annotated, Any, TypeVar, get_origin

import pydantic
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from pydantic_core import ErrorDetails
from rest_framework.parsers import BaseParser, JSONParser

from workspace.errors import Invalid, Problem
from workspace.jobs.queue import Upload

T = TypeVar("T")


class Given(pydantic.BaseModel):
    """A body, form or query. A misspelled field is refused, since its default might not be what was meant."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def _uploaded(value: Any) -> Upload:
    if not isinstance(value, UploadedFile):
        raise ValueError("Send this as a file, with a name.")
    return value.name or "", value


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("It holds a NUL character.")
    return text


# PostgreSQL takes no NUL, and no number beyond its columns.
Text = Annotated[str, pydantic.Field(max_length=4000), pydantic.AfterValidator(_without_nul)]
Number = Annotated[int, pydantic.Field(ge=0, lt=2**31, examples=[1])]
Pairs = pydantic.Json[dict[Text, Text]] | None  # in a query or a form, which has no objects
File = Annotated[
    Upload,
    pydantic.PlainValidator(_uploaded),
    pydantic.WithJsonSchema({"type": "string", "format": "binary"}),
]


def one_of(choices: Iterable[str]) -> Any:
    """Lists in the schema the choices that an action checks itself."""
    return pydantic.Field(json_schema_extra={"enum": [*choices]})


class Json(JSONParser):
    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            return super().parse(stream, media_type)  # Without the context: JSON is UTF-8, whatever a header says.
        except RecursionError:
            raise Invalid("The body is nested too deeply.") from None


class JsonDocument(BaseParser):
    """Gives what `Document.read` takes, so that a card or plan means the same as in a file."""

    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        return stream.read(), f"body.{self.media_type.partition('/')[2]}"


class YamlDocument(JsonDocument):
    media_type = "application/yaml"


@cache
def adapter(shape: Any) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(shape)


def parsed(shape: type[T], data: Any) -> T:
    try:
        value: T = adapter(shape).validate_python(data)  # type: ignore[arg-type]
    except pydantic.ValidationError as error:
        raise Invalid("The request is not valid.", map(_problem, error.errors())) from None
    return value


def _problem(error: ErrorDetails) -> Problem:
    return Problem(f"{'.'.join(map(str, error['loc'])) or 'body'}: {error['msg'].removeprefix('Value error, ')}")


def parsed_fields(shape: type[Given], fields: object) -> Given:
    """A query or a form. A list is a field given several times, and an empty field is one left out."""
    lists = {name for name, field in shape.model_fields.items() if get_origin(field.annotation) is list}
    data: dict[str, Any] = {}
    for name, values in fields.lists() if isinstance(fields, QueryDict) else ():
        given = [value for value in values if value != ""]
        if name not in lists and len(given) > 1:
            raise Invalid(f"“{name}” is given more than once.")
        if given:
            data[name] = given if name in lists else given[0]
    return parsed(shape, data)
