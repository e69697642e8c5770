"""Checking the short texts that people type, and wording the counts that they read."""

import re

from workspace.errors import Invalid

# PostgreSQL refuses NUL, and half a surrogate pair cannot be encoded at all.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def typed_text(value: str, what: str, longest: int, *, required: bool = False) -> str:
    text = _UNSTORABLE.sub("\ufffd", value).strip()
    if required and not text:
        raise Invalid(f"Give {what}.")
    if len(text) > longest:
        raise Invalid(f"{what.capitalize()} may have at most {longest:,} characters.")
    return text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
