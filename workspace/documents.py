"""Documents that people write in YAML or JSON: the base of the card and the plan."""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from typing import Any, Self

import orjson
import pydantic
import yaml
from pydantic_core import ErrorDetails

from workspace.decoding import decode
from workspace.errors import Invalid, Problem

MAX_DOCUMENT_BYTES = 2_000_000

# Text copied from a web page has no-break spaces where YAML needs plain ones: in indents and after a key.
_PASTED_SPACES = re.compile("^[ \xa0]+|(?<=[:-])\xa0+", re.MULTILINE)


class Part(pydantic.BaseModel):
    """A document, or a mapping inside one."""

    model_config = pydantic.ConfigDict(
        extra="forbid", frozen=True, str_strip_whitespace=True, allow_inf_nan=False, defer_build=True
    )

    @pydantic.model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, data: Any) -> Any:
        """A key with nothing after it and an empty form field both mean the default."""
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value not in ("", None)}
        return data


class Document(Part):
    @classmethod
    def read(cls, data: bytes, filename: str) -> Self:
        if len(data) > MAX_DOCUMENT_BYTES:
            raise Invalid(f"{filename} is larger than {MAX_DOCUMENT_BYTES // 1_000_000} MB.")
        # Tables are read in the same form, so a label with an accent matches however it was typed.
        content = _parse(unicodedata.normalize("NFC", decode(data, filename)), filename)
        if content is None:
            raise Invalid(f"{filename} is empty.")
        return cls.from_data(content)

    @classmethod
    def read_file(cls, path: Path) -> Self:
        with path.open("rb") as file:
            return cls.read(file.read(MAX_DOCUMENT_BYTES + 1), path.name)

    @classmethod
    def from_data(cls, data: Any) -> Self:
        message = f"The {cls.__name__.lower()} is not valid."
        try:
            document = cls.model_validate(data)
        except pydantic.ValidationError as error:
            raise Invalid(message, map(_problem, error.errors())) from None
        except UnicodeEncodeError:  # A validator's message quoted it.
            raise Invalid(message, [Problem("It holds half of a character, such as \\ud83d.")]) from None
        if "\\u0000" in json.dumps(document.as_data()).replace("\\\\", ""):
            raise Invalid(message, [Problem("It holds a NUL character.")])
        return document

    def as_data(self) -> dict[str, Any]:
        """Without defaults, so that a field added later leaves the digests of stored documents alone."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def as_yaml(self) -> str:
        return yaml.safe_dump(self.as_data(), sort_keys=False, allow_unicode=True, width=100)

    def digest(self) -> str:
        return hashlib.sha256(orjson.dumps(self.as_data(), option=orjson.OPT_SORT_KEYS)).hexdigest()


class _TextLoader(yaml.BaseLoader):
    """Keeps every scalar as typed, so that the labels `no` and `010` do not become False and 8."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(problem="aliases (*name) are not read", problem_mark=self.get_mark())
        return super().compose_node(parent, index)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"“{key.value}” is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise Invalid(f"{json.dumps(key)} is given twice in one object.")
    return dict(pairs)


def _parse(text: str, filename: str) -> Any:
    try:
        if filename.lower().endswith(".json"):
            return json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=_without_repeats)
        return yaml.load(_PASTED_SPACES.sub(lambda run: " " * len(run[0]), text), _TextLoader)
    except json.JSONDecodeError as error:
        raise Invalid(f"{filename} is not valid JSON: line {error.lineno}: {error.msg}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = "indent with spaces, not tabs" if "'\\t'" in str(error.problem) else error.problem
        raise Invalid(f"{filename} is not valid YAML: line {line}: {cause}.") from None
    except yaml.YAMLError:
        raise Invalid(f"{filename} is not valid YAML: it holds control characters.") from None
    except (ValueError, OverflowError):
        raise Invalid(f"{filename} is not valid YAML: it has an escape that is no character.") from None
    except RecursionError:
        raise Invalid(f"{filename} is nested too deeply.") from None


_WORDING = {
    "missing": "This is required.",
    "extra_forbidden": "No such field exists. Check its spelling.",
    "model_type": "Expected fields, written as “name: value”.",
    "tuple_type": "Expected a list.",
}


def _problem(error: ErrorDetails) -> Problem:
    place = " › ".join(str(part + 1) if isinstance(part, int) else part for part in error["loc"])
    message = _WORDING.get(error["type"], error["msg"].removeprefix("Value error, "))
    return Problem(f"{place}: {message}" if place else message)
