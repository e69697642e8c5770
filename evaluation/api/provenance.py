"""Reading and stating where a candidate came from."""

from typing_extensions import TypedDict

from evaluation.actions.provenance import give_provenance
from evaluation.api.runs import run_numbered
from evaluation.provenance import Provenance
from evaluation.queries.provenance import provenance_of
from evaluation.record.provenance import RunProvenance
from workspace.access import READERS, SUBMITTERS
from workspace.api.operations import PROJECT, Call, operation, route


class ProvenanceEntry(TypedDict):
    name: str
    value: str
    source: str


class ProvenanceReply(TypedDict):
    """While anything that the plan requires is `missing`, no decision can be signed."""

    provenance: list[ProvenanceEntry]
    missing: list[str]


def provenance_reply(known: RunProvenance) -> ProvenanceReply:
    entries = [ProvenanceEntry(name=name, value=value, source=source) for name, value, source in known.entries]
    return {"provenance": entries, "missing": known.missing}


@operation(READERS)
def read_provenance(call: Call, number: int) -> ProvenanceReply:
    """Read where a run's candidate came from."""
    return provenance_reply(provenance_of(run_numbered(call.project, number)))


@operation(SUBMITTERS)
def state_provenance(call: Call, number: int, body: Provenance) -> ProvenanceReply:
    """State where a run's candidate came from.

    This replaces what was stated before, for every run of the candidate.
    """
    run = run_numbered(call.project, number)
    give_provenance(call.user, run, body)
    return provenance_reply(provenance_of(run))


routes = [route(f"{PROJECT}/runs/<id:number>/provenance/", "api_provenance", get=read_provenance, put=state_provenance)]
