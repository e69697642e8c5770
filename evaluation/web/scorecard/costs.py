"""Where the cost comes from, and the errors that the plan prices above the rest."""

from evaluation.costs import Costs
from evaluation.queries.disclosure import Json
from evaluation.queries.run_tickets import Selection
from evaluation.scoring.measurement import Quantity
from evaluation.scoring.outcomes import VIOLATION, with_violations
from evaluation.scoring.wording import amount
from evaluation.web.scorecard.counts import Count
from evaluation.web.scorecard.figures import figure, width
from labeling.card import Card, Question

_DEAREST_SHOWN = 8


def cost_account(card: Card, question: Question, costs: Costs, cost: Json, cells: list[Json]) -> Json:
    account = figure(Quantity("cost", question.key), cost) | {"unit": cost["unit"]}
    if not cost["value"]:
        return account
    prices = with_violations(costs.prices(card, question))
    codes = {key: code for code, key in enumerate([*question.titles, VIOLATION])}
    priced: list[Json] = []
    for cell in cells:
        price = float(prices[codes[cell["truth"]], codes[cell["answer"]]])
        per_ticket = price * (cell["share"] or cell["count"].tickets / cost["denominator"])
        is_critical = cell["kind"] == "wrong" and price > costs.wrong + costs.call
        if price:
            priced.append(cell | {"price": amount(price, "cost"), "per_ticket": per_ticket, "critical": is_critical})
    priced.sort(key=lambda cell: -cell["per_ticket"])
    by_label = [
        source | {"count": Count(source["support"], Selection(question.key, truth=source["label"]))}
        for source in cost["sources"]
    ]
    critical = [cell for cell in priced if cell["critical"]]
    return account | {
        "by_label": _dearest(by_label, cost["value"]),
        "by_cell": _dearest(priced, cost["value"]),
        "critical": _dearest(critical, cost["value"]),
        "critical_errors": sum(cell["count"].tickets for cell in critical),
        "critical_share": sum(cell["per_ticket"] for cell in critical) / cost["value"],
    }


def _dearest(rows: list[Json], mean: float) -> Json:
    shown = [
        row | {"share": row["per_ticket"] / mean, "width": width(row["per_ticket"] / rows[0]["per_ticket"])}
        for row in rows[:_DEAREST_SHOWN]
    ]
    rest = rows[_DEAREST_SHOWN:]
    return {"rows": shown, "more": len(rest), "more_share": sum(row["per_ticket"] for row in rest) / mean}
