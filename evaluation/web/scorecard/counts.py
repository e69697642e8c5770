"""Counts that know which tickets they stand for."""

from dataclasses import dataclass, replace
from urllib.parse import urlencode

from evaluation.queries.disclosure import Json
from evaluation.queries.run_tickets import FALLBACK, Selection
from evaluation.scoring.measurement import Quantity
from evaluation.scoring.metric_kinds import OF_MORE_THAN_ANSWERS
from evaluation.scoring.metrics import METRICS
from labeling.card import OUT_OF_SCOPE


@dataclass(frozen=True)
class Count:
    tickets: int
    selection: Selection | None = None  # None where no list of tickets shows it

    @property
    def query(self) -> str:
        everything = vars(Selection())
        chosen = vars(self.selection) if self.selection else {}
        return urlencode({name: value for name, value in chosen.items() if value != everything[name]})


def counts_of(quantity: Quantity, measured: Json) -> Json:
    """The `part` and the `whole` of a measurement, as far as it has them."""
    if not measured["denominator"]:
        return {}
    base = Selection(quantity.question or "", quantity.slice)
    if quantity.change:
        differ = Count(measured["numerator"], replace(base, outcome="differ"))
        return {"part": differ, "whole": Count(measured["denominator"], base)}
    if METRICS[quantity.metric].needs in OF_MORE_THAN_ANSWERS:
        part = None if measured["numerator"] is None else Count(measured["numerator"])
        return {"part": part, "whole": Count(measured["denominator"])}
    labeled = replace(base, truth=quantity.label or quantity.truth)
    given = replace(base, answer=quantity.label)
    out_of_scope = replace(base, truth=OUT_OF_SCOPE)
    hits, whole = {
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
    return {
        "part": Count(measured["numerator"], hits) if hits else None,
        "whole": Count(measured["denominator"], whole),
    }
