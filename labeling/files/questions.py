"""How a table of labels or predictions says which question a cell answers, and which label it means."""

import difflib
from collections.abc import Mapping, Sequence

from labeling.card import Card, Question, spelling
from workspace.tables.faults import quoted
from workspace.tables.table import Table
from workspace.text import counted

QUESTION_HEADER = "question"

_ALIKE = 0.54  # “pos” is near “positive”, and “negative” is not near “delivery”
# Finding the nearest label is slow, and a refusal lists no more problems than this.
_MAX_SUGGESTIONS = 100


def label_headers(question: Question) -> list[str]:
    """What a column that answers only this question may be called."""
    return [f"labels.{question.key}", question.key, f"{question.key}.label", f"label.{question.key}"]


def question_cells(table: Table, card: Card) -> list[str] | None:
    """The question that each row answers, as a `spelling`. None unless the table has a row per question."""
    header = table.find([QUESTION_HEADER])
    if header is None:
        return None
    cells = list(map(spelling, table.columns[header]))
    # A column of that name may as well hold what the customer asked.
    return None if {spelling(question.key) for question in card.questions}.isdisjoint(cells) else cells


def unknown_question(written: str, rows: Sequence[int], card: Card) -> str:
    keys = ", ".join(quoted(question.key) for question in card.questions)
    return f"The card has no question {quoted(written)} ({counted(len(rows), 'row')}). It has {keys}."


def unknown_labels(
    rows_by_label: Mapping[str, Sequence[int]], question: Question, card: Card
) -> list[tuple[Sequence[int], str]]:
    """One message for each label that the card lacks, with the rows that use it."""
    known = card.spellings(question)
    messages = []
    for rank, (written, rows) in enumerate(sorted(rows_by_label.items(), key=lambda item: min(item[1]))):
        message = f"{quoted(written)} is not a label of {quoted(question.key)} ({counted(len(rows), 'row')})."
        if rank < _MAX_SUGGESTIONS and (nearest := nearest_label(written, known)):
            message += f" The nearest is {quoted(nearest)}."
        messages.append((rows, message))
    return messages


def nearest_label(written: str, known: Mapping[str, str]) -> str:
    """The key of the label that is spelled most like this, or ""."""
    close = difflib.get_close_matches(spelling(written)[:200], known, n=1, cutoff=_ALIKE)
    return known[close[0]] if close else ""
