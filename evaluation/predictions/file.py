"""Reading the predictions file."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from evaluation.predictions.entries import LATENCY, UNREADABLE, Entries
from evaluation.predictions.layout import Layout, expected_headers, find_layout
from evaluation.predictions.probabilities import check_probability_labels
from evaluation.predictions.stored import Predictions
from labeling.card import Card, spelling
from labeling.files.questions import QUESTION_HEADER, question_cells
from workspace.tables.faults import quoted
from workspace.tables.numbers import latency_mark, may_group_with_points, parse_milliseconds, parse_share
from workspace.tables.read import read_table
from workspace.tables.table import ABSENT, ID_HEADERS, Table


def read_predictions(data: bytes, filename: str, card: Card) -> Predictions:
    """Refuses only rows that belong to no ticket. Other faults wait until the tickets are known."""
    table = read_table(data, filename, expected_headers(card))
    keys = table.ids()
    asked = question_cells(table, card)
    alone = asked is not None or len(card.questions) == 1
    layouts = {spelling(each.key): find_layout(table, card, each, alone) for each in card.questions}
    table.refuse_bad_rows()

    by_id = sorted(range(len(keys)), key=keys.__getitem__)
    indexes: dict[str, list[int]] = defaultdict(list, {} if asked else dict.fromkeys(layouts, by_id))
    if asked:
        for index in by_id:
            indexes[asked[index]].append(index)
    questions = {
        question: _entries(table, keys, indexes[question], layouts.get(question, Layout(None, {})))
        for question in sorted(indexes)
    }

    used = {table.find(ID_HEADERS), table.find([QUESTION_HEADER]) if asked else None}
    used.update(header for layout in layouts.values() for header in (layout.label, *layout.numbers.values()))
    unused = [header for header in table.columns if header not in used]
    check_probability_labels(unused, questions, card)
    if unused:
        table.notes.append(f"These columns were not read: {', '.join(map(quoted, unused[:30]))}.")
    return Predictions(questions, len(keys), table.notes)


def _entries(table: Table, keys: list[str], indexes: list[int], layout: Layout) -> Entries:
    def pick(header: str) -> list[str]:
        return list(map(table.columns[header].__getitem__, indexes))

    rows = [table.rows[index] for index in indexes]
    faults: list[tuple[int, str]] = []
    labels = None
    if layout.label:
        cells = pick(layout.label)
        lacking = f"It has no {quoted(layout.label)}. To abstain, give an empty one."
        faults += [(row, lacking) for row, cell in zip(rows, cells, strict=True) if cell is ABSENT]
        labels = list(map(str.strip, cells))
    numbers = {}
    shares = (cell for name, header in layout.numbers.items() if name != LATENCY for cell in pick(header))
    for name, header in sorted(layout.numbers.items()):
        numbers[name], causes = _latencies(pick(header), shares) if name == LATENCY else _shares(pick(header))
        faults += [(rows[index], f"In {quoted(header)}, {cause}.") for index, cause in causes]
    return Entries(np.array(rows, dtype=np.int64), [keys[index] for index in indexes], labels, numbers, faults)


Numbers = tuple[NDArray[np.float64], list[tuple[int, str]]]


def _shares(cells: Sequence[str]) -> Numbers:
    return _numbers(cells, _as_python_reads(cells), 1, parse_share)


def _latencies(cells: Sequence[str], shares: Iterable[str]) -> Numbers:
    values = None if may_group_with_points(cells) else _as_python_reads(cells)
    mark = latency_mark(cells, shares) if values is None else "."
    return _numbers(cells, values, np.inf, partial(parse_milliseconds, mark=mark))


def _as_python_reads(cells: Sequence[str]) -> NDArray[np.float64] | None:
    try:
        return np.array([float(cell or "nan") for cell in cells], dtype=np.float64)
    except ValueError:
        return None


def _numbers(
    cells: Sequence[str], values: NDArray[np.float64] | None, highest: float, parse: Callable[[str], float]
) -> Numbers:
    """Parses one by one only the cells that the quick reading left in doubt."""
    values = np.full(len(cells), np.nan) if values is None else values
    doubtful = np.flatnonzero(~(np.isfinite(values) & (values >= 0) & (values <= highest))).tolist()
    causes = []
    for index in doubtful:
        cell = cells[index].strip()
        try:
            values[index] = parse(cell) if cell else np.nan
        except ValueError as error:
            values[index] = UNREADABLE
            causes.append((index, f"{quoted(cell)} {error}"))
    return values + 0.0, causes  # Adding zero turns -0.0 into 0.0, whose bytes differ.
