"""Counts that know which tickets they stand for."""

from dataclasses import dataclass, replace
from urllib.parse import urlencode

from evaluation.queries.disclosure import Json
from evaluation.queries.run_tickets import FALLBACK, Selection
from evaluation.scoring.measurement import Quantity
from labeling.card import OUT_OF_SCOPE


@dataclass(frozen=True)
class Count:
    tickets: int
    selection: Selection

    @property
    def query(self) -> str:
        everything = vars(Selection())
        return urlencode({name: value for name, value in vars(self.selection).items() if value != everything[name]})


def counts_of(quantity: Quantity, measured: Json) -> Json:
    """The `part` and the `whole` of a measurement, as far as it has them."""
    base = Selection(quantity.question or "", quantity.slice)
    labeled = replace(base, truth=quantity.label or quantity.truth)
    given = replace(base, answer=quantity.label)
    out_of_scope = replace(base, truth=OUT_OF_SCOPE)
    part, whole = {
        "coverage": (replace(base, outcome="answered"), base),
        "abstention_rate": (replace(base, outcome="abstained"), base),
        "answered_accuracy": (replace(base, outcome="correct"), replace(base, outcome="answered")),
        "accuracy": (replace(base, outcome="accurate"), base),
        "in_scope_accuracy": (replace(base, outcome="correct"), replace(base, outcome="in_scope")),
        "out_of_scope_recall": (replace(out_of_scope, outcome="abstained"), out_of_scope),
        "precision": (replace(given, truth=quantity.label), given),
        "recall": (replace(given, truth=quantity.label), labeled),
        "routed_recall": (replace(labeled, outcome="routed"), labeled),
        "errors": (replace(labeled, answer=quantity.answer, outcome="wrong"), labeled),
        "fallback_share": (replace(base, by=FALLBACK), base),
        "violations": (replace(base, outcome="violation"), base),
        "f1": (None, replace(base, either=quantity.label)),
    }.get(quantity.metric, (None, base))
    if not measured["denominator"]:
        return {}
    return {
        "part": Count(measured["numerator"], part) if part else None,
        "whole": Count(measured["denominator"], whole),
    }
