"""The errors that a user can cause. Pages, the API and the commands each translate them once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

MAX_LISTED_PROBLEMS = 100


@dataclass(frozen=True)
class Problem:
    """One thing wrong with an input. `row` counts as an editor or spreadsheet does, from 1."""

    message: str
    row: int | None = None

    def __str__(self) -> str:
        return self.message if self.row is None else f"Row {self.row}: {self.message}"


class Refusal(Exception):
    """Something was asked for and not done. Nothing has changed."""

    code = "refused"
    status = 400

    def __init__(self, message: str, problems: Iterable[Problem] = (), **facts: Any) -> None:
        super().__init__(message)
        found = list(problems)
        self.message = message
        self.problems = found[:MAX_LISTED_PROBLEMS]
        self.unlisted = len(found) - len(self.problems)
        self.facts = facts

    def as_json(self) -> dict[str, Any]:
        problems = [asdict(problem) for problem in self.problems]
        error = {"code": self.code, "message": self.message, "problems": problems, "unlisted": self.unlisted}
        return {"error": error, **self.facts}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Refusal":
        facts = dict(data)
        error = facts.pop("error")
        kind = next((kind for kind in cls.__subclasses__() if kind.code == error["code"]), cls)
        refusal = kind(error["message"], [Problem(**problem) for problem in error["problems"]], **facts)
        refusal.unlisted = error["unlisted"]
        return refusal


class Invalid(Refusal):
    code = "invalid"


class Forbidden(Refusal):
    code = "forbidden"
    status = 403


class NotFound(Refusal):
    code = "not_found"
    status = 404


class Conflict(Refusal):
    code = "conflict"
    status = 409


@contextmanager
def prefixed(sentence: str) -> Iterator[None]:
    """Says which of several inputs a refusal is about."""
    try:
        yield
    except Invalid as refusal:
        refusal.message = f"{sentence} {refusal.message}"
        raise
