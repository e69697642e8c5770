"""Which baselines use an attempt: those that the test tickets have not been asked about before."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import orjson

from evaluation.baselines.base import Tickets
from evaluation.baselines.ladder import Rung


@dataclass(frozen=True)
class Look:
    """One baseline in one test run."""

    definition: str
    # Digests of the tickets and of the values read from them, if it reads a column. A gold set freezes neither
    # every column nor their absence, so a later import could otherwise bring new answers for free.
    tickets: str = ""
    values: str = ""
    attempt: int | None = None  # None if it was in the first plan

    @classmethod
    def of(cls, rung: Rung, keys: list[str], tickets: Tickets) -> Self:
        if not rung.columns:
            return cls(rung.definition)
        read = (keys, [tickets.columns[column] for column in rung.columns])
        of_keys, of_values = (hashlib.sha256(orjson.dumps(each)).hexdigest() for each in read)
        return cls(rung.definition, of_keys, of_values)


def numbered(looks: Sequence[Look], seen: Sequence[Look], next_attempt: int) -> list[Look]:
    """Each with the attempt that it had before, or else with one of its own."""
    known = list(seen)
    for look in looks:
        alike = [each for each in known if each.definition == look.definition]
        if on_these_tickets := [each for each in alike if each.tickets == look.tickets]:
            alike = [each for each in on_these_tickets if each.values == look.values]
        known.append(replace(look, attempt=alike[-1].attempt if alike else next_attempt))
        next_attempt += not alike
    return known[len(seen) :]


def attempts_used(seen: Sequence[Look]) -> int:
    return len({(look.definition, look.attempt) for look in seen if look.attempt})
