"""Signing decision records, and letting them out."""

import secrets
from collections.abc import Collection

from django.utils import timezone

from evaluation.models import DecisionRecord, Run
from evaluation.queries.decisions import draft_of, reading_of
from evaluation.queries.disclosure import disclosed
from evaluation.record.content import Reading, Signature, content_digest, is_override, record_content
from workspace.access import LEADS, READERS, audit, writing
from workspace.errors import Conflict, Invalid, Problem
from workspace.models import Role, User
from workspace.text import typed_text

LONGEST_REASON = 4000


def sign_record(
    lead: User, run: Run, *, ships: bool, reason: str, seal: str, ticked: Collection[str] = ()
) -> DecisionRecord:
    """`seal` is that of the draft which the lead has read, and `ticked` the manual checks that they vouch for."""
    project = run.project
    with writing(lead, project, LEADS):
        draft, reason = draft_of(run), typed_text(reason, "the reason", LONGEST_REASON)
        if seal != draft.seal:
            raise Conflict(
                "This run was signed, put in doubt or given another provenance since you opened the page. "
                "Read it again, then sign."
            )
        if obstacle := draft.subject.provenance.obstacle:
            raise Conflict(obstacle)
        # A check that failed is a reason not to ship, and recording that must not take a false tick.
        if ships and (unticked := [check for check in draft.subject.plan.checklist if check not in ticked]):
            raise Invalid("Shipping needs every manual check of the plan. Not ticked:", map(Problem, unticked))
        override = is_override(ships, run.verdict)
        if override and not any(map(str.isalnum, reason)):
            raise Invalid(f"Shipping on {run.verdict} is an override, and needs a written reason.")
        number = project.records.count() + 1
        signature = Signature(
            number, ships, reason, lead.username, timezone.now(), draft.doubts, draft.supersedes, ticked
        )
        full, shown = (
            record_content(draft.subject, disclosed(run, role), signature) for role in (Role.LEAD, Role.VIEWER)
        )
        # Without a salt, trying small counts against the digest would bring the withheld ones back.
        content = full | {"salt": secrets.token_hex(16)}
        digest = content_digest(content)
        copy = content if shown == full else shown | {"copy_of": digest}
        record = project.records.create(
            number=number,
            run=run,
            content=content,
            digest=digest,
            copy=copy,
            copy_digest=content_digest(copy),
            signed_by=lead,
        )
        facts = {"record": number, "run": run.number, "decision": content["decision"], "override": override}
        audit(lead, project, "signed a decision record", **facts, digest=digest)
    return record


def download_record(user: User, record: DecisionRecord, file_type: str) -> Reading:
    with writing(user, record.project, READERS) as role:
        reading = reading_of(record, role)
        about = {"record": record.number, "name": record.run.gold_set.name, "format": file_type}
        audit(user, record.project, "downloaded a decision record", **about)
    return reading
