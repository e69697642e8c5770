"""A measurement in words, and its interval drawn against a target."""

from collections.abc import Callable

from evaluation.queries.disclosure import Json
from evaluation.scoring.measurement import Quantity
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.wording import ENDS, required, written_ends
from evaluation.web.scorecard.counts import counts_of

# The share of a drawing's width that stays free on each side, for the figures at the interval's ends.
_MARGIN = 0.17


def figure(quantity: Quantity, measured: Json) -> Json:
    written = written_ends(measured, quantity.metric)
    metric = METRICS[quantity.metric]
    described = {"metric": quantity.metric, "title": metric.title, "explanation": metric.explanation}
    return described | written | {"reason": measured["reason"]} | counts_of(quantity, measured)


def width(share: float) -> str:
    """SVG takes lengths in percent, which stretch with the page and leave the text alone."""
    return f"{100 * share:.2f}%"


def drawing(criterion: Json) -> Json | None:
    """Where everything goes, on a scale that just holds the interval and the target. None without an interval."""
    if criterion["low"] is None and criterion["high"] is None:
        return None
    floor, ceiling = criterion["at_least"], criterion["at_most"]
    place = _scale([criterion[name] for name in (*ENDS, "at_least", "at_most") if criterion[name] is not None])

    def at(value: float | None, open_end: float) -> float:
        return open_end if value is None else place(value)

    is_a_band = floor is not None and ceiling is not None
    targets = [
        (floor, required(criterion | {"at_most": None}), "end"),
        (ceiling, required(criterion | {"at_least": None}), "start"),
    ]
    return {
        "value": width(place(criterion["value"])),
        "low": width(at(criterion["low"], 0)),
        "high": width(at(criterion["high"], 1)),
        "zone": {"x": width(at(floor, 0)), "width": width(at(ceiling, 1) - at(floor, 0))},
        "targets": [
            {"x": width(place(value)), "words": words, "anchor": outwards if is_a_band else "middle"}
            for value, words, outwards in targets
            if value is not None
        ],
    }


def _scale(values: list[float]) -> Callable[[float], float]:
    least, span = min(values), max(values) - min(values)
    return lambda value: _MARGIN + (1 - 2 * _MARGIN) * (value - least) / span if span else 0.5
