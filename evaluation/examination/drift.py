"""Whether recent tickets and predictions still look like a gold set's. It needs no labels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evaluation.examination.gold import Gold
from evaluation.examination.ticket_files import read_ticket_file, subjects_and_texts, whole_texts
from evaluation.plan import Plan
from evaluation.plan_checks import DriftLimits
from evaluation.predictions.file import predictions_in
from evaluation.predictions.layout import expected_headers, find_layout
from evaluation.scoring.delivery import Thresholds, deliver
from evaluation.scoring.inputs import Answers
from evaluation.scoring.outcomes import Ints
from evaluation.scoring.wording import as_clause
from labeling.card import Card, spelling
from labeling.files.questions import question_cells
from labeling.stats.dirichlet import Floats
from labeling.stats.strata import in_proportion
from workspace.errors import Invalid, prefixed
from workspace.tables.table import Table

NO_DRIFT = "The recent file cannot be used."
FEWEST_ROWS = 50
_BINS = 10
_RESAMPLED = 4  # times its size, so that a weighted test keeps nearly all of its tickets

Json = dict[str, Any]


@dataclass(frozen=True)
class Recent:
    tickets: int
    lengths: Floats | None
    columns: dict[str, list[str]]
    answers: Answers | None


def read_recent(data: bytes, filename: str, gold: Gold) -> Recent:
    """A tickets file, a predictions file, or both in one."""
    card = gold.card
    table, columns = read_ticket_file(data, filename, gold, expected_headers(card))
    answers, tickets = None, len(table.rows)
    if _has_predictions(table, card):
        predictions, keys = predictions_in(table, card), list(dict.fromkeys(reversed(table.ids())))
        answers, tickets = predictions.answers_for(keys, card), len(keys)
    texts = whole_texts(*subjects_and_texts(table))
    if not (texts or columns or answers):
        raise table.lacks("“text” column, slice column or predictions")
    if tickets < FEWEST_ROWS:
        raise Invalid(f"{filename} has {tickets} tickets. It takes at least {FEWEST_ROWS} to tell drift from chance.")
    return Recent(tickets, _lengths(texts) if texts else None, columns, answers)


def _has_predictions(table: Table, card: Card) -> bool:
    try:
        alone = question_cells(table, card) is not None or len(card.questions) == 1
        return bool(find_layout(table, card, card.questions[0], alone))
    except Invalid:
        return False


def _lengths(texts: Sequence[str]) -> Floats:
    return np.array([len(text.strip()) for text in texts], dtype=np.float64)


def psi(before: Ints, now: Ints) -> float:
    """The population stability index of two histograms. An empty bin counts as half a ticket."""
    used = (before + now) > 0
    p, q = (np.maximum(counts[used], 0.5) / counts.sum() for counts in (before, now))
    return float((q - p) @ np.log(q / p))


def drift(gold: Gold, split: str, plan: Plan, answers: Answers, thresholds: Thresholds, recent: Recent) -> Json:
    """{tickets, binding, not_compared: [title], checks: [{title, kind, value, limit, alert, of, before, now}]}.

    "kind" is psi, label_mix or abstention. "of" names what moved most, and "before" and "now" are its figures:
    shares, or medians if "of" is "median". For a slice column it is the slice.
    """
    scored, limits = gold.splits[split].split, plan.drift or DriftLimits()
    like_traffic = np.arange(len(scored.sources))
    if scored.weighting:
        if scored.weighting.is_comparison:
            raise Invalid("A comparison set is not like the traffic, so drift cannot be measured from it.")
        weights = scored.weighting.strata.weights
        like_traffic = in_proportion(weights, _RESAMPLED * len(weights))
        scored, answers = scored.at(like_traffic), answers.at(like_traffic)
    own = scored.columns
    checks = [_of_column(name, own[name], cells) for name, cells in recent.columns.items()]
    absent = [f"the column {name}" for name in own if name not in recent.columns]
    if recent.lengths is None:
        absent.append("text length")
    else:
        checks.append(_of_numbers("Text length", _lengths(gold.texts(split))[like_traffic], recent.lengths))
    if recent.answers is None:
        absent.append("predictions")
    else:
        with prefixed(NO_DRIFT):
            checks += _of_answers(gold.card, plan, thresholds, answers, recent.answers)
        if answers.confidence.keys() - recent.answers.confidence.keys():
            absent.append("confidence")
    for check in checks:
        check["limit"] = getattr(limits, check["kind"])
        check["alert"] = round(check["value"], 12) > check["limit"]
    return {"tickets": recent.tickets, "binding": bool(plan.drift), "not_compared": absent, "checks": checks}


def drift_caveat(found: Json | None) -> Iterator[str]:
    if found and found["binding"] and (alerts := [each["title"] for each in found["checks"] if each["alert"]]):
        yield f"Recent tickets have drifted from the gold set in {', '.join(map(as_clause, alerts))}."


def _check(title: str, kind: str, value: float, of: str, before: float, now: float) -> Json:
    return {"title": title, "kind": kind, "value": float(value), "of": of, "before": float(before), "now": float(now)}


def _of_column(name: str, *sides: list[str]) -> Json:
    """Rare values share a bin, or chance alone would raise the index of a column with many."""
    spelled = {cell: spelling(cell) for cell in set().union(*sides)}
    counts = [Counter(map(spelled.__getitem__, cells)) for cells in sides]
    shares = {v: [each[v] / each.total() for each in counts] for v in sorted(counts[0].keys() | counts[1].keys())}
    common = sorted(shares, key=lambda value: -sum(shares[value]))[: _BINS - 1]
    histograms = [np.array([*(named := [each[v] for v in common]), each.total() - sum(named)]) for each in counts]
    moved = max(common, key=lambda value: abs(shares[value][1] - shares[value][0]))
    written = next(cell for cells in sides for cell in cells if spelled[cell] == moved)
    return _check(f"The column {name}", "psi", psi(*histograms), f"{name}={written}", *shares[moved])


def _of_numbers(title: str, before: Floats, now: Floats) -> Json:
    """In the gold set's deciles. A value that fills several of them gets a bin to itself."""
    edges, repeats = np.unique(np.percentile(before, np.linspace(0, 100, _BINS + 1)[1:-1]), return_counts=True)
    edges = np.union1d(edges, np.nextafter(edges[repeats > 1], -np.inf))
    histograms = [np.bincount(edges.searchsorted(each), minlength=len(edges) + 1) for each in (before, now)]
    return _check(title, "psi", psi(*histograms), "median", float(np.median(before)), float(np.median(now)))


def _of_answers(card: Card, plan: Plan, thresholds: Thresholds, *sides: Answers) -> Iterator[Json]:
    timeless = plan.model_copy(update={"deadline_ms": None})
    delivered = [deliver(card, timeless, each, thresholds, None) for each in sides]
    for question in card.questions:
        key, size = question.key, len(question.labels)
        about = f" for {key}" if card.questions[1:] else ""
        stated = [each.confidence.get(key, np.empty(0)) for each in sides]
        if all(map(len, stated := [values[~np.isnan(values)] for values in stated])):
            yield _of_numbers(f"Confidence{about}", *stated)
        counts = np.array([np.bincount(each[key], minlength=size + 1)[: size + 1] for each in delivered])
        if counts[:, :size].any(axis=1).all():
            before, now = counts[:, :size] / counts[:, :size].sum(axis=1, keepdims=True)
            most = int(np.abs(now - before).argmax())
            shift, label = abs(now[most] - before[most]), question.labels[most].title
            yield _check(f"The label mix{about}", "label_mix", shift, label, before[most], now[most])
        before, now = counts[:, size] / [len(each[key]) for each in delivered]
        yield _check(f"Abstention{about}", "abstention", now - before, "abstained", before, now)
