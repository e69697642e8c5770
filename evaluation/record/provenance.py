"""A run's provenance and manual checks, as the scorecard and the record state them."""

import hashlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from evaluation.provenance import TITLES, Provenance, Requirements
from evaluation.record.parts import Json, section

_LONGEST_QUOTED = 80


class Entry(NamedTuple):
    name: str
    value: str  # empty if it is required and missing
    source: str

    @property
    def title(self) -> str:
        return TITLES[self.name]


@dataclass(frozen=True)
class RunProvenance:
    required: Requirements
    given: Provenance
    given_by: str
    known: dict[str, tuple[str, str]]  # what the run itself shows, by name: the value and its source

    @property
    def missing(self) -> list[str]:
        have = self.given.as_data().keys() | self.known.keys()
        return [name for name in self.required.provenance if name not in have]

    @property
    def obstacle(self) -> str:
        """Why no decision can be signed yet, if none can."""
        missing = ", ".join(TITLES[name].lower() for name in self.missing)
        return missing and f"No decision can be signed until the plan's required provenance is stated: {missing}."

    @property
    def entries(self) -> list[Entry]:
        """What is stated never hides what the run shows: where they differ, both are listed."""
        found, given = [], self.given.as_data()
        for name in (name for name in TITLES if name in given or name in self.required.provenance):
            sources = dict([self.known[name]] if name in self.known else [])
            if name in given and not sources.keys() & {given[name], f"sha256:{given[name]}"}:
                sources[given[name]] = f"Stated, last by {self.given_by}"
            own = [Entry(name, _shown(name, value), source) for value, source in sources.items()]
            found += own or [Entry(name, "", "Required by the plan")]
        return found

    def sections(self, ticked: Collection[str] | None) -> Iterator[Json]:
        """A draft has no ticks, and its form lists the checks."""
        if entries := self.entries:
            rows = [[entry.title, entry.value or "Missing", entry.source] for entry in entries]
            yield section("Provenance", head=["Item", "Value", "Source"], rows=rows)
        if self.required.checklist and ticked is not None:
            rows = [[check, "Yes" if check in ticked else "No"] for check in self.required.checklist]
            yield section("Manual checks", head=["Check", "Ticked by the signer"], rows=rows)


def prompt_digest(prompt: str) -> str:
    return f"{len(prompt):,} characters, SHA-256 {hashlib.sha256(prompt.encode()).hexdigest()}"


def _shown(name: str, value: str) -> str:
    """A prompt longer than a name may quote tickets, which could never be erased from a signed record."""
    return prompt_digest(value) if name == "prompt" and len(value) > _LONGEST_QUOTED else value
