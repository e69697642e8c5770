"""Groups of tickets: their order in time, and whether each has enough data for a calibration of its own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

import numpy as np

from evaluation.examination.gold import Gold
from evaluation.plan_checks import Groups, Order
from labeling.files.dates import read_dates
from labeling.stats.dirichlet import Floats
from workspace.errors import Invalid
from workspace.text import counted

MOST_GROUPS_LISTED = 200


def times(gold: Gold, split: str, order: Order) -> Floats:
    """In seconds."""
    part = gold.splits[split]
    cells = part.split.columns[order.time] if order.time else gold.dates(split)
    where = f"time in the column “{order.time}”" if order.time else "date"
    try:
        dates = read_dates(cells, range(len(cells)), "")
    except Invalid:
        raise Invalid(f"The {where} fits both day-first and month-first. Import it as the tickets' date.") from None
    if lacking := [key for key, date in zip(part.keys, dates, strict=True) if date is None]:
        raise Invalid(
            f"The plan judges stability, which needs every ticket's {where}. "
            f"It is missing for {counted(len(lacking), 'ticket')}, such as “{lacking[0]}”."
        )
    return np.array([datetime.timestamp(date) for date in dates if date])


def broken_groups(gold: Gold, split: str, order: Order) -> Iterator[str]:
    """A ticket that is missing from its group can hide two changes of answer."""
    own = set(gold.splits[split].split.columns[order.group]) - {""}
    if broken := len(own & gold.values_outside(split, order.group)):
        yield (
            f"Stability was measured on parts of {counted(broken, 'group')}. Label whole groups, and freeze them "
            f"with repeats kept and “{order.group}” kept in one split."
        )


def unordered(groups: Sequence[str], times: Floats) -> Iterator[str]:
    """Groups of one never change their answer, and tickets of equal time have no order."""
    moments = [(group, time) for group, time in zip(groups, times.tolist(), strict=True) if group]
    steps, ties = len(set(moments)) - len(set(groups) - {""}), len(moments) - len(set(moments))
    if steps <= ties:
        yield "Stability cannot be told from these tickets: each is alone in its group, or most share their time."


def readiness(gold: Gold, splits: Sequence[str], asked: Groups) -> dict[str, Any]:
    """{column, needs: {labels, days, distinct_labels}, groups, ready, rows: [{slice, NEEDS, ready}]}.

    The rows are those of the largest groups. With several questions, distinct labels are those of the least varied.
    """
    members: dict[str, list[tuple[str, tuple[int, ...]]]] = defaultdict(list)
    for name in splits:
        part = gold.splits[name].split
        labels = zip(*(codes.tolist() for codes in part.labels.values()), strict=True)
        for value, date, label in zip(part.columns[asked.column], gold.dates(name), labels, strict=True):
            members[value].append((date[: len("2025-03-31")], label))
    members.pop("", None)
    needs = asked.model_dump(exclude={"column"})
    rows = []
    for value, tickets in sorted(members.items(), key=lambda pair: (-len(pair[1]), pair[0])):
        days, by_ticket = zip(*tickets, strict=True)
        distinct = min(len(set(codes)) for codes in zip(*by_ticket, strict=True))
        has = {"labels": len(tickets), "days": len(set(days) - {""}), "distinct_labels": distinct}
        rows.append({"slice": f"{asked.column}={value}", **has, "ready": all(has[n] >= needs[n] for n in needs)})
    counts = {"groups": len(rows), "ready": sum(bool(row["ready"]) for row in rows)}
    return {"column": asked.column, "needs": needs, **counts, "rows": rows[:MOST_GROUPS_LISTED]}
