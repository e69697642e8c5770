"""What became of the calls: the fallback, violations, and the cost as delivered."""

from evaluation.queries.disclosure import Json
from evaluation.queries.run_tickets import FALLBACK, Selection
from evaluation.scoring.wording import amount, rounded
from evaluation.web.scorecard.counts import Count


def calls_account(scorecard: Json) -> Json | None:
    delivery: Json | None = scorecard["delivery"]
    return delivery and delivery | {
        "count": Count(delivery["fell_back"], Selection(by=FALLBACK)),
        "share": delivery.get("share", delivery["fell_back"] / delivery["tickets"]),
        "late": delivery["fell_back"] - delivery["failed"],
        "deadline": delivery["deadline_ms"] and amount(delivery["deadline_ms"], "latency_p50"),
        "concurrency": scorecard["calls"].get("concurrency"),
        "retries": scorecard["calls"].get("retries"),
        "repeated": scorecard["calls"].get("repeated_after_outage"),
        "questions": list(map(_question, scorecard["questions"])),
    }


def _question(found: Json) -> Json:
    key, cost, wrong = found["key"], found["cost"] or {}, found["fallback_wrong"]
    means = {
        name: rounded(cost[name], "cost") for name in ("value", "own", "of_fallback") if cost.get(name) is not None
    }
    return {
        "key": key,
        "violations": Count(found["violations"], Selection(key, outcome="violation")),
        "fallback_wrong": wrong and Count(wrong, Selection(key, outcome="wrong", by=FALLBACK)),
        "cost": means and means | {"unit": cost["unit"]},
    }
