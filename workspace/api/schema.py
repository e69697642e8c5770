"""The OpenAPI schema, from the operations' annotations. Only a request for the schema imports this."""

import inspect
from functools import cache
from http import HTTPStatus
from typing import Any, cast

from drf_spectacular.drainage import warn
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from pydantic.json_schema import GenerateJsonSchema

from workspace.api.authentication import BearerAuthentication
from workspace.api.errors import Refused
from workspace.api.operations import Address, Operation
from workspace.api.parsing import adapter


@cache
def openapi() -> dict[str, Any]:
    schema: dict[str, Any] = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return schema


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class OperationSchema(AutoSchema):
    @property
    def operation(self) -> Operation:
        return cast(Address, self.view).operations[self.method]

    def get_operation_id(self) -> str:
        return self.operation.function.__name__

    def get_tags(self) -> list[str]:
        return [self.operation.function.__module__.rpartition(".")[2].replace("_", " ").capitalize()]

    def get_summary(self) -> str:
        return self._docstring()[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        roles = self.operation.roles
        return f"{self._docstring()[2]}\n\n{'Roles: ' + ', '.join(roles) + '.' if roles else ''}".strip()

    def get_override_parameters(self) -> list[Any]:
        if "query" not in self.operation.shapes:
            return []
        fields = adapter(self.operation.shapes["query"]).json_schema(schema_generator=_Untitled)["properties"]
        return [
            OpenApiParameter(name, _not_null(field), description=field.get("description", ""))
            for name, field in fields.items()
        ]

    def get_request_serializer(self) -> Any:
        shapes = self.operation.shapes
        if form := shapes.get("form"):  # In place, because clients look no further for the fields that are files.
            schema = self._with_components(adapter(form))
            schema["properties"] = {name: _not_null(field) for name, field in schema["properties"].items()}
            return {"multipart/form-data": schema}
        return "body" in shapes and {parser.media_type: self._of(shapes["body"]) for parser in self.operation.parsers}

    def _get_request_body(self, direction: str = "request") -> Any:
        if self.get_request_serializer():
            return super()._get_request_body(direction) | {"required": True}  # type: ignore[no-untyped-call]
        return None

    def get_response_serializers(self) -> Any:
        status, files, shape = self.operation.status, self.operation.files, self.operation.shapes["return"]
        if files:
            reply: dict[Any, Any] = {(status, *files): OpenApiResponse({"format": "binary"}, "The file")}
        else:
            reply = {status: OpenApiResponse(shape and self._of(shape), HTTPStatus(status).phrase)}
        return reply | {"4XX": OpenApiResponse(self._of(Refused), "Refused")}

    def _is_list_view(self, serializer: Any = None) -> bool:
        return False  # A page is an object, and its type says so.

    def _docstring(self) -> tuple[str, str, str]:
        return (inspect.getdoc(self.operation.function) or "").partition("\n\n")

    def _of(self, shape: Any) -> dict[str, Any]:
        """Inside a list, pydantic refers to the type by name."""
        reference: dict[str, Any] = self._with_components(adapter(list[shape]))["items"]
        return reference

    def _with_components(self, shape: Any) -> dict[str, Any]:
        template = "#/components/schemas/{model}"
        schema: dict[str, Any] = shape.json_schema(ref_template=template, schema_generator=_Untitled)
        for name, part in schema.pop("$defs", {}).items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, part, name)  # type: ignore[no-untyped-call]
            self.registry.register_on_missing(component)
            if self.registry[component].schema != part:
                warn(f"Two types are named {name}.")
        return schema


def _not_null(field: dict[str, Any]) -> dict[str, Any]:
    """A query or a form has no null: the field is left out."""
    kind: dict[str, Any] = field.get("anyOf", [{}])[0]
    return kind | {name: value for name, value in field.items() if name != "anyOf" and value not in (None, "")}
