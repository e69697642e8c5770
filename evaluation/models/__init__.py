from evaluation.models.decisions import DecisionRecord
from evaluation.models.designs import Design
from evaluation.models.endpoints import Call, CallSeries, Endpoint
from evaluation.models.provenance import GivenProvenance
from evaluation.models.runs import Candidate, PlanVersion, Run

__all__ = [
    "Call",
    "CallSeries",
    "Candidate",
    "DecisionRecord",
    "Design",
    "Endpoint",
    "GivenProvenance",
    "PlanVersion",
    "Run",
]
