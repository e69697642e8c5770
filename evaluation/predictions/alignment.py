"""Lining predictions up with tickets. No fault becomes an abstention, so the denominator never shrinks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from evaluation.predictions.entries import CONFIDENCE, FAILED, LATENCY, VIOLATION, Entries
from evaluation.predictions.layout import meanings
from evaluation.predictions.probabilities import Probabilities
from evaluation.scoring.inputs import NO_LABEL, Answers
from labeling.card import OUT_OF_SCOPE, Card, Question, spelling
from labeling.files.questions import unknown_labels, unknown_question
from workspace.tables.faults import Faults, quoted
from workspace.tables.table import as_number
from workspace.text import counted

_UNKNOWN = NO_LABEL - 1
_NO_ENTRIES = Entries(np.empty(0, dtype=np.int64), [], [], {}, [])


def align(questions: Mapping[str, Entries], keys: Sequence[str], card: Card) -> Answers:
    faults = Faults()
    positions = dict(zip(keys, range(len(keys)), strict=True))
    labels, confidence, latencies = {}, {}, []
    tables, failures, violations = {}, [], {}
    missing: set[str] = set()
    for question in card.questions:
        entries = questions.get(spelling(question.key), _NO_ENTRIES)
        found = _match(entries, positions, faults)
        absent = [keys[position] for position in np.flatnonzero(found < 0).tolist()]
        _report_missing(absent, entries, f" for {quoted(question.key)}" if card.questions[1:] else "", faults)
        missing.update(absent)
        found = found[found >= 0]

        probabilities = Probabilities(entries, found, question)
        probabilities.check(faults, required=entries.labels is None)
        if entries.labels is None:
            codes = probabilities.highest()
        else:
            written = [entries.labels[index] for index in found.tolist()]
            codes = _codes(written, entries.rows[found], question, card, faults)
        labels[question.key] = codes
        if CONFIDENCE in entries.numbers:
            confidence[question.key] = entries.numbers[CONFIDENCE][found]
        elif probabilities.given:
            confidence[question.key] = probabilities.of(codes)
        if LATENCY in entries.numbers:
            latencies.append(entries.numbers[LATENCY][found])
        if probabilities.given:
            tables[question.key] = probabilities.table()
        if FAILED in entries.numbers:
            failures.append(entries.numbers[FAILED][found] == 1)
            violations[question.key] = entries.numbers[VIOLATION][found] == 1

    for name in sorted(questions.keys() - {spelling(question.key) for question in card.questions}):
        pairs = zip(questions[name].rows.tolist(), questions[name].keys, strict=True)
        if rows := [row for row, key in pairs if key in positions]:
            faults.add_shared(rows, unknown_question(name, rows, card))
    faults.refuse(_summary(len(missing), len(faults.rows)), missing=len(missing))
    # A ticket is routed once its slowest question is answered.
    latency = np.fmax.reduce(latencies) if latencies else None
    return Answers(
        labels, confidence, latency, tables, np.logical_or.reduce(failures) if failures else None, violations
    )


def _match(entries: Entries, positions: Mapping[str, int], faults: Faults) -> NDArray[np.int64]:
    """Each ticket's entry, or -1. Reports repeats, and the faults that were found on reading."""
    tickets = np.fromiter(map(positions.get, entries.keys, repeat(-1)), np.int64, len(entries.keys))
    counted_in = np.flatnonzero(tickets >= 0)
    found = np.full(len(positions), -1, dtype=np.int64)
    present, first = np.unique(tickets[counted_in], return_index=True)
    found[present] = counted_in[first]
    for index in counted_in[found[tickets[counted_in]] != counted_in]:
        earlier = entries.rows[found[tickets[index]]]
        message = f"The prediction for ticket {quoted(entries.keys[index])} is repeated from row {earlier}."
        faults.add(int(entries.rows[index]), message)
    if entries.faults:
        rows = set(entries.rows[counted_in].tolist())
        for row, message in entries.faults:
            if row in rows:
                faults.add(row, message)
    return found


def _report_missing(absent: Sequence[str], entries: Entries, about: str, faults: Faults) -> None:
    lookalikes = {as_number(key): key for key in entries.keys} if absent else {}
    for key in absent:
        other = lookalikes.get(as_number(key))
        hint = f" The file has {quoted(other)}, but ids are compared as text." if other else ""
        faults.add(None, f"The prediction{about} is missing for ticket {quoted(key)}.{hint}")


def _codes(
    written: Sequence[str], rows: NDArray[np.int64], question: Question, card: Card, faults: Faults
) -> NDArray[np.int64]:
    by_key = {key: code for code, key in enumerate(question.label_keys)} | {OUT_OF_SCOPE: NO_LABEL}
    known = {word: by_key[key] for word, key in meanings(card, question).items()}
    by_cell = {cell: known.get(spelling(cell), _UNKNOWN) for cell in set(written)}
    codes = np.array([by_cell[cell] for cell in written], dtype=np.int64)
    unknown = defaultdict(list)
    for index in np.flatnonzero(codes == _UNKNOWN).tolist():
        unknown[written[index]].append(int(rows[index]))
    for bad_rows, message in unknown_labels(unknown, question, card):
        faults.add_shared(bad_rows, message)
    return codes


def _summary(missing: int, bad_rows: int) -> str:
    causes = [f"no prediction for {counted(missing, 'ticket')}"] if missing else []
    causes += [counted(bad_rows, "bad row")] if bad_rows else []
    return f"The predictions cannot be scored: {' and '.join(causes)}. Every ticket needs exactly one."
