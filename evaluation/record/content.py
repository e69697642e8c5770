"""What a signed record holds. The page and every download are made from this and add no content of their own."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

import orjson

from evaluation.record.parts import Json, section
from evaluation.record.sections import Subject, sections
from evaluation.scoring.verdicts import Verdict

FORMAT = 1


@dataclass(frozen=True)
class Signature:
    number: int
    ships: bool
    reason: str
    lead: str
    at: datetime
    doubts: list[str]
    supersedes: int | None
    ticked: Collection[str]  # of the plan's manual checks


def is_override(ships: bool, verdict: str) -> bool:
    return ships and verdict != Verdict.PASS


def record_content(subject: Subject, scorecard: Json, signature: Signature) -> Json:
    verdict, decision = scorecard["verdict"], "ship" if signature.ships else "do not ship"
    override = is_override(signature.ships, verdict)
    headline = f"{decision.capitalize()}. The verdict is {verdict}."
    if override:
        headline = f"OVERRIDE: ship, although the verdict is {verdict}."
    byline = f"Signed by {signature.lead} on {signature.at.day} {signature.at:%b %Y, %H:%M} UTC."
    if signature.supersedes:
        byline += f" It supersedes record {signature.supersedes}."
    doubts = [section("Known at signing", notes=signature.doubts)] if signature.doubts else []
    return {
        "format": FORMAT,
        "number": signature.number,
        "title": f"Decision record {signature.number}: {subject.candidate}",
        "headline": headline,
        "reason": signature.reason,
        "byline": byline,
        "decision": decision,
        "override": override,
        "verdict": verdict,
        "signed_by": signature.lead,
        "signed_at": signature.at.isoformat(timespec="seconds"),
        "supersedes": signature.supersedes,
        "run": subject.run,
        "candidate": subject.candidate,
        "gold_set": subject.gold_set,
        "digests": scorecard["digests"],
        "criteria": scorecard["criteria"],
        "provenance": [entry._asdict() for entry in subject.provenance.entries],
        "checklist": [{"check": check, "ticked": check in signature.ticked} for check in subject.plan.checklist],
        "sections": [*doubts, *sections(subject, scorecard, signature.ticked)],
    }


def content_digest(content: Json) -> str:
    return hashlib.sha256(orjson.dumps(content, option=orjson.OPT_SORT_KEYS)).hexdigest()


@dataclass(frozen=True)
class Reading:
    """A record as one reader gets it today."""

    content: Json
    digest: str
    superseded_by: int | None

    @property
    def notices(self) -> list[str]:
        """What is true of this copy, and no part of what was signed."""
        found = [f"Record {self.superseded_by} has superseded this one."] if self.superseded_by else []
        if original := self.content.get("copy_of"):
            found.append(
                f"This copy withholds figures that would give test labels away. The full record is {original}."
            )
        return found

    def as_json(self) -> bytes:
        top = {"headline": self.content["headline"], "reason": self.content["reason"], "notices": self.notices}
        whole = top | {"superseded_by": self.superseded_by, "digest": self.digest, "record": self.content}
        return orjson.dumps(whole, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
