"""The curves of a threshold and the reliability diagram, laid out for SVG."""

import math
from dataclasses import dataclass
from typing import Self

from evaluation.queries.disclosure import Json
from evaluation.scoring.wording import amount

_FRAME = {"width": 520, "height": 250, "left": 56, "right": 500, "top": 24, "bottom": 204}
_MOST_STEPS = 5
_LEAST_SHARE_DRAWN = 0.1


@dataclass(frozen=True)
class _Axis:
    ticks: list[float]
    metric: str

    @classmethod
    def around(cls, least: float, most: float, metric: str) -> Self:
        """Round steps of 1, 2 or 5."""
        if least == most:
            least, most = (0, most or 1)
        rough = (most - least) / _MOST_STEPS
        step = next(step for each in (1, 2, 5, 10) if (step := each * 10 ** math.floor(math.log10(rough))) >= rough)
        first, last = math.floor(round(least / step, 9)), math.ceil(round(most / step, 9))
        return cls([number * step for number in range(first, max(last, first + 1) + 1)], metric)

    def place(self, value: float, start: int, end: int) -> str:
        return f"{start + (end - start) * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.1f}"

    def marks(self, start: int, end: int) -> list[tuple[str, str]]:
        return [(self.place(tick, start, end), amount(tick, self.metric)) for tick in self.ticks]


def curves(curve: Json) -> Json:
    points = [
        point
        | {
            "coverage": point["answered"] / curve["tickets"],
            "accuracy": point["correct"] / point["answered"] if point["answered"] else None,
        }
        for point in curve["points"]
    ]
    # The accuracy of the last few answers swings so widely that it would flatten the rest of the curve.
    fewest = _LEAST_SHARE_DRAWN * points[0]["answered"]
    answering = [point for point in points if point["answered"] and (point["answered"] >= fewest or point["chosen"])]
    accuracies, costs = [point["accuracy"] for point in answering], [point["cost"] for point in points]
    accuracy, cost = _Axis.around(min(accuracies), 1, "answered_accuracy"), None
    if None not in costs:
        cost = _chart(points, "threshold", _Axis.around(0, 1, "cost"), "cost", _Axis.around(0, max(costs), "cost"))
    return {
        "tickets": curve["tickets"],
        "points": points,
        "chosen": next((point for point in points if point["chosen"]), None),
        "cost": cost,
        "accuracy": _chart(answering, "coverage", _Axis.around(0, 1, "coverage"), "accuracy", accuracy),
    }


def _chart(points: list[Json], x: str, across: _Axis, y: str, up: _Axis) -> Json:
    wide, tall = (_FRAME["left"], _FRAME["right"]), (_FRAME["bottom"], _FRAME["top"])
    placed = [(across.place(point[x], *wide), up.place(point[y], *tall)) for point in points]
    return _FRAME | {
        "line": " ".join(map(",".join, placed)),
        "chosen": next((at for at, point in zip(placed, points, strict=True) if point["chosen"]), None),
        "across": across.marks(*wide),
        "up": up.marks(*tall),
    }


def reliability_chart(before: list[Json], after: list[Json] | None = None) -> Json:
    least = min(each[name] for each in [*before, *(after or ())] for name in ("confidence", "accuracy"))
    axis = _Axis.around(least, 1, "coverage")

    def drawn(bins: list[Json]) -> Json:
        return _chart([each | {"chosen": False} for each in bins], "confidence", axis, "accuracy", axis)

    own = drawn(before)
    return own | {
        "dots": [point.split(",") for point in own["line"].split()],
        "second": after and drawn(after)["line"],
        "ideal": drawn([{"confidence": end, "accuracy": end} for end in (axis.ticks[0], 1)])["line"],
    }
