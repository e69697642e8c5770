"""Where a candidate came from, and what a plan requires before a decision on it may be signed."""

import hashlib
import json
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from evaluation.plan_fields import suggestion
from labeling.card import spelling
from workspace.documents import Document, Part

TITLES = {
    "model_hash": "Model hash",
    "training_data_hash": "Training-data hash",
    "schema_versions": "Schema versions",
    "parameters": "Parameters",
    "prompt": "Prompt",
    "training_time": "Training time",
}
MOST_CHECKS = 50

# As `sha256sum` prints it, a hash is followed by the file's name.
_HASH = re.compile(r"(?:([a-z][a-z0-9_-]*) ?[:=] ?)?([0-9a-f]{32,128})(?: [ *].+)?")
_DIGITS = {"md5": 32, "sha1": 40, "sha224": 56, "sha256": 64, "sha384": 96, "sha512": 128}


def _name(written: Any) -> str:
    return re.sub("[ -]", "_", spelling(str(written)))


def _required(written: Any) -> Any:
    items = written.split(",") if isinstance(written, str) else written
    if not isinstance(items, list | tuple):
        return items
    names = set(map(_name, items)) - {""}
    if unknown := min(names - TITLES.keys(), default=""):
        hint = suggestion(unknown, TITLES) or f" A plan can require: {', '.join(TITLES)}."
        raise ValueError(f"“{unknown}” is no part of a provenance.{hint}")
    return [name for name in TITLES if name in names]


def _as_text(written: Any) -> Any:
    """A mapping or a list becomes one line for each entry."""

    def plain(value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    if isinstance(written, dict):
        return "\n".join(f"{name}: {plain(value)}" for name, value in written.items())
    if isinstance(written, list):
        return "\n".join(map(plain, written))
    return written.replace("\r\n", "\n") if isinstance(written, str) else written


def _checks(written: Any) -> Any:
    items = written.splitlines() if isinstance(written, str) else written
    if not isinstance(items, list | tuple):
        return items
    # YAML reads a sentence with a colon as a mapping.
    sentences = (" ".join(str(_as_text(item or "")).split()) for item in items)
    distinct = {spelling(sentence): sentence for sentence in sentences if sentence}
    if len(distinct) > MOST_CHECKS:
        raise ValueError(f"A plan may list at most {MOST_CHECKS} manual checks.")
    return list(distinct.values())


class Requirements(Part):
    provenance: Annotated[tuple[str, ...], BeforeValidator(_required)] = ()
    checklist: Annotated[tuple[Annotated[str, Field(max_length=500)], ...], BeforeValidator(_checks)] = ()


def requirement_weakenings(earlier: Requirements, later: Requirements) -> Iterator[str]:
    for name in earlier.provenance:
        if name not in later.provenance:
            yield f"The plan no longer requires the {TITLES[name].lower()}."
    kept = set(map(spelling, later.checklist))
    yield from (f"The manual check “{each}” was dropped." for each in earlier.checklist if spelling(each) not in kept)


def _hash(written: str) -> str:
    if not written:
        return written
    found = _HASH.fullmatch(written.lower())
    if not found or len(found[2]) not in _DIGITS.values():
        raise ValueError("This is not a whole hash. Give its hexadecimal digits, such as the 64 that sha256sum prints.")
    algorithm, digits = (found[1] or "").replace("-", ""), found[2]
    if _DIGITS.get(algorithm, len(digits)) != len(digits):
        raise ValueError(f"A {algorithm} hash has {_DIGITS[algorithm]} digits, and this has {len(digits)}.")
    if any(digits == hashlib.new(name, usedforsecurity=False).hexdigest() for name in _DIGITS):
        raise ValueError("This is the hash of an empty file.")
    return f"{algorithm}:{digits}" if algorithm else digits


def _time(written: str) -> str:
    if not written:
        return written
    try:
        moment = datetime.fromisoformat(written.upper().replace(" UTC", "Z"))
    except ValueError:
        raise ValueError("Give the time at which training ended, like 2025-03-31 or 2025-03-31T14:05Z.") from None
    # A time without a zone may be up to a day ahead of UTC.
    if moment.date() > datetime.now(UTC).date() + timedelta(days=1):
        raise ValueError("This is in the future.")
    return date.isoformat(moment) if len(written) <= len("2025-03-31") else moment.isoformat(timespec="seconds")


Hash = Annotated[str, AfterValidator(_hash)]


class Provenance(Document):
    model_hash: Hash = ""
    training_data_hash: Hash = ""
    schema_versions: Annotated[str, Field(max_length=2_000), BeforeValidator(_as_text)] = ""
    parameters: Annotated[str, Field(max_length=10_000), BeforeValidator(_as_text)] = ""
    prompt: Annotated[str, Field(max_length=200_000), BeforeValidator(_as_text)] = ""
    training_time: Annotated[str, AfterValidator(_time)] = ""

    @model_validator(mode="before")
    @classmethod
    def _however_spelled(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        named = {_name(key): value for key, value in data.items()}
        if len(named) < len(data):
            raise ValueError("A field is given twice, in two spellings.")
        return named


def read_provenance(data: bytes, filename: str) -> Provenance:
    return Provenance.read(data, filename)
