"""Reaching into a document that an editor posted, before its model has checked the shape."""

from typing import Any

from workspace.errors import Invalid

Fields = dict[str, Any]


def mapping(value: Any) -> Fields:
    if not isinstance(value, dict):
        raise Invalid("The form is malformed. Reload the page.")
    return value


def rows(parent: Fields, name: str) -> list[Fields]:
    listed = parent.get(name, [])
    return [mapping(row) for row in (listed if isinstance(listed, list) else [None])]


def text(parent: Fields, name: str) -> str:
    return str(parent.get(name) or "").strip()
