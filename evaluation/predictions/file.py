"""Reading the predictions file."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from functools import partial

import numpy as np

from evaluation.predictions.entries import LATENCY, UNREADABLE, Entries
from evaluation.predictions.layout import PROBABILITY_STARTS, Layout, expected_headers, find_layout
from evaluation.predictions.probabilities import check_probability_labels
from evaluation.predictions.shares import Numbers, Shares, as_python_reads, checked
from evaluation.predictions.stored import Predictions
from labeling.card import Card, spelling
from labeling.files.questions import QUESTION_HEADER, question_cells
from workspace.tables.faults import quoted
from workspace.tables.headers import heading
from workspace.tables.numbers import latency_mark, may_group_with_points, parse_milliseconds
from workspace.tables.read import read_table
from workspace.tables.table import ABSENT, ID_HEADERS, Table


def read_predictions(data: bytes, filename: str, card: Card) -> Predictions:
    return predictions_in(read_table(data, filename, expected_headers(card), pack=partial(_packed, card)), card)


def predictions_in(table: Table, card: Card) -> Predictions:
    """Refuses only rows that belong to no ticket. Other faults wait until the tickets are known."""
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
    numbers = _numbers(table, layouts.values())
    questions = {
        question: _entries(table, keys, indexes[question], layouts.get(question, Layout(None, {})), numbers)
        for question in sorted(indexes)
    }

    used = {table.find(ID_HEADERS), table.find([QUESTION_HEADER]) if asked else None}
    used.update(header for layout in layouts.values() for header in (layout.label, *layout.numbers.values()))
    unused = [header for header in table.headers if header not in used]
    check_probability_labels(unused, questions, card)
    if unused:
        table.notes.append(f"These columns were not read: {', '.join(map(quoted, unused[:30]))}.")
    return Predictions(questions, len(keys), table.notes)


def _packed(card: Card, header: str) -> Shares | None:
    a_question = heading(header).startswith(tuple(heading(question.key) for question in card.questions))
    return Shares() if spelling(header).startswith(PROBABILITY_STARTS) and not a_question else None


def _numbers(table: Table, layouts: Iterable[Layout]) -> dict[str, Numbers]:
    """Each column that some question needs, read once for all rows."""
    names = {header: name for layout in layouts for name, header in layout.numbers.items()}
    shares = {
        header: packed if isinstance(packed := table.packed.get(header), Shares) else Shares(table.columns[header])
        for header, name in names.items()
        if name != LATENCY
    }
    numbers = {header: column.numbers() for header, column in shares.items()}
    for header in names.keys() - shares.keys():
        cells = table.columns[header]
        values = None if may_group_with_points(cells) else as_python_reads(cells)
        others = (cell for column in shares.values() for cell in column.sample)
        mark = latency_mark(cells, others) if values is None else "."
        numbers[header] = checked(cells, values, sys.float_info.max, partial(parse_milliseconds, mark=mark))
    return numbers


def _entries(table: Table, keys: list[str], indexes: list[int], layout: Layout, read: dict[str, Numbers]) -> Entries:
    chosen = np.array(indexes, dtype=np.int64)
    faults: list[tuple[int, str]] = []
    labels = None
    if layout.label:
        cells = table.columns[layout.label]
        lacking = f"It has no {quoted(layout.label)}. To abstain, give an empty one."
        faults += [(table.rows[index], lacking) for index in indexes if cells[index] is ABSENT]
        labels = [cells[index].strip() for index in indexes]
    numbers = {}
    for name, header in sorted(layout.numbers.items()):
        values, causes = read[header]
        numbers[name] = values[chosen]
        unreadable = chosen[numbers[name] == UNREADABLE].tolist()
        faults += [(table.rows[index], f"In {quoted(header)}, {causes[index]}.") for index in unreadable]
    return Entries(np.array(table.rows, dtype=np.int64)[chosen], [keys[i] for i in indexes], labels, numbers, faults)
